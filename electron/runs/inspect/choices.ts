import type { Decision, ModuleInspection } from '../../../shared/inspection';
import { sigmoid } from '../../policy/network';
import type { Rollout } from '../../rollouts/job';

type Choice = Pick<Decision, 'action' | 'probability' | 'heuristic' | 'alternative'>;

/** What the policy chose at each decision of a greedy rollout, and what it saw there. */
export function choicesOf(rollout: Rollout): Pick<ModuleInspection, 'features' | 'values'> & { choices: Choice[] } {
  const { trajectory: { features, observations, actions }, logits, heuristicActions } = rollout;
  const choices = Array.from(actions, (action, index) => (
    { action, probability: sigmoid(Math.abs(logits[index])), heuristic: heuristicActions?.[index], alternative: 1 - action }
  ));
  return { choices, features: features.map(({ name }) => name), values: observations };
}
