import { Random } from '../../../shared/random';
import { smoothDistributionOf } from '../../policy/distributions';
import type { Policy } from '../../policy/policy';
import { BATCH_ROWS } from './batch-network';
import { DecisionNetwork } from './decision-network';
import { adam, zeroMoments } from './optimizers';
import { scheduledRate, weightedDraws } from './supervised';

export interface Cloning {
  /** Where the fit starts. */
  policy: Policy;
  /** Each of these holds every decision in turn. */
  observations: Float32Array;
  actions: Float32Array;
  importance: Float32Array;
  /** Keeps the clone in some doubt, so that it goes on exploring. */
  entropyBonus: number;
  updates: number;
  learningRate: number;
  seed: string;
}

/** Behavioural cloning: the weights under which the actions have the greatest importance-weighted log-likelihood. */
export function cloneActions({
  policy,
  observations,
  actions,
  importance,
  entropyBonus,
  updates,
  learningRate,
  seed,
}: Cloning): Float32Array {
  const { logProbabilitySlopes, entropySlopes } = smoothDistributionOf(policy);
  const network = new DecisionNetwork(policy, observations);
  const weights = policy.network.weights.slice();
  const moments = zeroMoments(weights.length);
  const draw = weightedDraws(importance, new Random(seed));
  for (let update = 0; update < updates; update++) {
    const gradient = network.gradient(weights, Array.from({ length: BATCH_ROWS }, draw), (logits, decision) => {
      const doubt = entropySlopes(logits);
      return logProbabilitySlopes(logits, actions[decision]).map(
        (slope, column) => -(slope + entropyBonus * doubt[column]) / BATCH_ROWS,
      );
    });
    adam(weights, gradient, moments, scheduledRate(learningRate, update, updates));
  }
  return weights;
}

export const cloneActionsTask = { name: 'cloneActions', run: cloneActions };
