import type { MetricName } from '../../shared/metrics';
import { mean, sum } from '../../shared/statistics';
import { distributionOf } from '../policy/distributions';
import { approxEntropy, meanImportanceRatio } from '../policy/entropy';
import type { Exploration } from '../policy/exploration';
import type { Policy } from '../policy/policy';
import { Scorer } from '../policy/scorer';
import type { Actor } from '../rollouts/actor';
import { logitsAt, observationAt } from '../rollouts/trajectory-recorder';
import {
  type Outcome,
  type RolloutRequest,
  type SampledOutcome,
  type StepContext,
  survivors,
  type TrainingModule,
} from './learner';

const ENTROPY_ROLLOUTS = 2;
const MAX_ENTROPY_DECISIONS = 2000;

/** `draw` tells apart the samples of one module in one step. */
export function sampledActor(
  context: StepContext,
  module: TrainingModule,
  policy: Policy,
  exploration: Exploration,
  draw: number,
): Actor {
  return { kind: 'sampled', policy, exploration, seed: context.seed(module.id, draw) };
}

/** The step's modules under a policy that acts greedily, less those that fail. */
export function compileGreedily(policy: Policy, context: StepContext, request?: RolloutRequest): Promise<Outcome[]> {
  return survivors(context.modules.map((module) => context.rollout(module, { kind: 'greedy', policy }, request)));
}

/** One compile in which the policy explores. */
export async function sampleRollout(
  context: StepContext,
  module: TrainingModule,
  policy: Policy,
  exploration: Exploration,
  draw: number,
  request?: RolloutRequest,
): Promise<SampledOutcome | undefined> {
  const outcome = await context.rollout(module, sampledActor(context, module, policy, exploration, draw), request);
  return outcome && { ...outcome, exploration };
}

/**
 * Greedy decisions are not samples, so a step that is otherwise greedy samples modules of middling size for its
 * entropy. It goes on to larger ones while they ask nothing, which would read as a collapse.
 */
export async function sampleForEntropy(
  context: StepContext,
  policy: Policy,
  exploration: Exploration,
): Promise<SampledOutcome[]> {
  const bySize = context.modules.toSorted((a, b) => a.bitcodeBytes - b.bitcodeBytes);
  const middle = Math.max(0, (bySize.length - ENTROPY_ROLLOUTS) >> 1);
  for (let start = middle; start < bySize.length; start += ENTROPY_ROLLOUTS) {
    const modules = bySize.slice(start, start + ENTROPY_ROLLOUTS);
    const sampled = await survivors(modules.map((module) => sampleRollout(context, module, policy, exploration, 0)));
    if (sampled.some(({ rollout }) => rollout.logits.length > 0)) return sampled;
  }
  return [];
}

/** The entropy of `current`, over decisions that an earlier policy sampled. All are 0 when nothing was decided. */
export function entropyMetrics(
  current: Policy,
  sampled: readonly SampledOutcome[],
): Record<MetricName & ('entropy' | 'approx_entropy' | 'importance_ratio'), number> {
  const scorer = new Scorer(current);
  const stride = Math.ceil(
    sum(sampled.map(({ rollout }) => rollout.trajectory.actions.length)) / MAX_ENTROPY_DECISIONS,
  );
  const decisions = sampled.flatMap(({ rollout, exploration }) => {
    const { logProbability, entropy } = distributionOf(current, exploration);
    const { actions } = rollout.trajectory;
    return [...actions.keys()]
      .filter((index) => index % stride === 0)
      .map((index) => {
        const now = scorer.logits(observationAt(rollout.trajectory, index));
        return {
          gen: logProbability(logitsAt(rollout, index), actions[index]),
          cur: logProbability(now, actions[index]),
          entropy: entropy(now),
        };
      });
  });
  return {
    entropy: mean(decisions.map(({ entropy }) => entropy)),
    approx_entropy: approxEntropy(decisions),
    importance_ratio: meanImportanceRatio(decisions),
  };
}
