import type { MetricName } from '../../shared/metrics';
import { mean, sum } from '../../shared/statistics';
import { approxEntropy, exactEntropy, meanImportanceRatio } from '../policy/entropy';
import { type Exploration, logProbability } from '../policy/exploration';
import type { Policy } from '../policy/policy';
import { Scorer } from '../policy/scorer';
import { observationAt } from '../rollouts/trajectory-recorder';
import { type RolloutRequest, type SampledOutcome, type StepContext, survivors, type TrainingModule } from './learner';

const ENTROPY_ROLLOUTS = 2;
const MAX_ENTROPY_DECISIONS = 5000;

/** One compile in which the policy explores. `draw` tells apart the samples of one module in one step. */
export async function sampleRollout(
  context: StepContext, module: TrainingModule, policy: Policy, exploration: Exploration, draw: number, request?: RolloutRequest,
): Promise<SampledOutcome | undefined> {
  const outcome = await context.rollout(module, { kind: 'sampled', policy, exploration, seed: context.seed(module.id, draw) }, request);
  return outcome && { ...outcome, exploration };
}

/** Greedy decisions are not samples, so a step that is otherwise greedy samples modules of middling size for its entropy. */
export function sampleForEntropy(context: StepContext, policy: Policy, exploration: Exploration): Promise<SampledOutcome[]> {
  const bySize = context.modules.toSorted((a, b) => a.bitcodeBytes - b.bitcodeBytes);
  const start = Math.max(0, (bySize.length - ENTROPY_ROLLOUTS) >> 1);
  return survivors(bySize.slice(start, start + ENTROPY_ROLLOUTS).map((module) => sampleRollout(context, module, policy, exploration, 0)));
}

/** The entropy of `current`, over decisions that an earlier policy sampled. All are 0 when nothing was decided. */
export function entropyMetrics(
  current: Policy, sampled: readonly SampledOutcome[],
): Record<MetricName & ('entropy' | 'approx_entropy' | 'importance_ratio'), number> {
  const scorer = new Scorer(current);
  const stride = Math.ceil(sum(sampled.map(({ rollout }) => rollout.logits.length)) / MAX_ENTROPY_DECISIONS);
  const decisions = sampled.flatMap(({ rollout: { trajectory, logits }, exploration }) =>
    [...logits.keys()].filter((index) => index % stride === 0).map((index) => {
      const logit = scorer.logit(observationAt(trajectory, index));
      const now = [0, 1].map((action) => logProbability(exploration, logit, action));
      const action = trajectory.actions[index];
      return { gen: logProbability(exploration, logits[index], action), cur: now[action], entropy: exactEntropy(now) };
    }));
  return {
    entropy: mean(decisions.map(({ entropy }) => entropy)),
    approx_entropy: approxEntropy(decisions),
    importance_ratio: meanImportanceRatio(decisions),
  };
}
