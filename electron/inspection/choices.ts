import type { Decision, ModuleInspection } from '../../shared/inspection';
import { quantile } from '../../shared/statistics';
import { type ActionSpace, actionSpaceOf, CONTINUOUS, distributionOf } from '../policy/distributions';
import { Layout } from '../policy/layout';
import type { Policy } from '../policy/policy';
import type { Rollout } from '../rollouts/job';
import { logitsAt, observationAt } from '../rollouts/trajectory-recorder';

type Choice = Pick<Decision, 'action' | 'probability' | 'heuristic' | 'alternative'>;

export function spaceOf({ features, outputSpec }: Policy): ActionSpace {
  return actionSpaceOf(features, outputSpec[0].tensor_spec);
}

/** Gives the flip of each decision: the other answer, the next best legal candidate, or the far end of a continuous range. */
export function alternativesIn(space: ActionSpace, rollout: Rollout): (index: number) => number | undefined {
  const { trajectory } = rollout;
  const { actions } = trajectory;
  if (space === 'binary') return (index) => 1 - actions[index];
  if (space === 'continuous') {
    const median = quantile(actions, 0.5);
    return (index) => (actions[index] > median || actions[index] === CONTINUOUS.limit ? 0 : CONTINUOUS.limit);
  }
  const layout = new Layout(trajectory.features);
  // Where the policy tells no scores, the legal candidates are all alike.
  const scoresAt = (index: number): Float32Array =>
    rollout.logits.length > 0 ? logitsAt(rollout, index) : layout.score(observationAt(trajectory, index), () => 0);
  return (index) => {
    const others = scoresAt(index).with(actions[index], -Infinity);
    const best = Math.max(...others);
    return best === -Infinity ? undefined : others.indexOf(best);
  };
}

/** What the policy chose at each decision of a greedy rollout, and what it saw there. */
export function choicesOf(
  policy: Policy,
  rollout: Rollout,
): Pick<ModuleInspection, 'features' | 'values'> & { choices: Choice[] } {
  const { trajectory, heuristicActions } = rollout;
  const { features, observations, actions } = trajectory;
  const space = spaceOf(policy);
  const { logProbability } = distributionOf(policy);
  const alternativeAt = alternativesIn(space, rollout);
  const choices = Array.from(actions, (action, index): Choice => ({
    action,
    alternative: alternativeAt(index),
    // Two continuous answers are hardly ever equal, so neither a probability nor a disagreement would mean much.
    ...(space !== 'continuous' && {
      probability: Math.exp(logProbability(logitsAt(rollout, index), action)),
      heuristic: heuristicActions?.[index],
    }),
  }));
  const names = features.map(({ name }) => name);
  if (space !== 'choice') return { choices, features: names, values: observations };

  const layout = new Layout(features);
  const values = new Float32Array(2 * names.length * choices.length).fill(NaN);
  choices.forEach(({ action, alternative }, index) =>
    [action, alternative].forEach((column, side) => {
      if (column === undefined) return;
      values.set(
        layout.row(observationAt(trajectory, index), column).subarray(0, names.length),
        (2 * index + side) * names.length,
      );
    }),
  );
  return { choices, features: names, values };
}
