import { bisectRight } from 'd3-array';
import { Random } from '../../../shared/random';
import { sigmoid } from '../../policy/network';
import type { ScoringNetwork } from '../../policy/policy';
import { BATCH_ROWS, BatchNetwork } from './batch-network';
import { adam, zeroMoments } from './optimizers';

export interface Examples {
  /** See `Layout`. */
  rows: Float32Array;
  targets: Float32Array;
  importance: Float32Array;
}

export interface RowFit extends Examples {
  /** Where the fit starts. */
  policy: ScoringNetwork;
  /** `logistic` fits the probability of a yes to each row's target, and `squared` the logit itself. */
  loss: 'logistic' | 'squared';
  updates: number;
  learningRate: number;
  /** The share of each weight that is lost per update, over the learning rate. */
  weightDecay: number;
  seed: string;
}

/** The weights that minimize the importance-weighted loss. */
export function fitRows(fit: RowFit): Float32Array {
  const predict = fit.loss === 'logistic' ? sigmoid : (logit: number): number => logit;
  const network = new BatchNetwork(fit.policy, fit.rows);
  const weights = fit.policy.network.weights.slice();
  const moments = zeroMoments(weights.length);
  const draw = weightedDraws(fit.importance, new Random(fit.seed));
  for (let update = 0; update < fit.updates; update++) {
    const rows = Array.from({ length: BATCH_ROWS }, draw);
    const slopes = network
      .forward(weights, rows)
      .map((logit, slot) => (predict(logit) - fit.targets[rows[slot]]) / BATCH_ROWS);
    const rate = scheduledRate(fit.learningRate, update, fit.updates);
    adam(weights, network.backward(slopes), moments, rate);
    shrink(weights, 1 - rate * fit.weightDecay);
  }
  return weights;
}

/** A short warm-up, then a decay to zero that averages the noise of the last batches away. */
export function scheduledRate(peak: number, update: number, updates: number): number {
  return peak * Math.min((update + 1) / 50, 1 - update / updates);
}

export function shrink(weights: Float32Array, factor: number): void {
  for (let i = 0; i < weights.length; i++) weights[i] *= factor;
}

/** Drawing rows in proportion to their importance gives a steadier gradient than scaling their loss by it. */
export function weightedDraws(importance: Float32Array, random: Random): () => number {
  let total = 0;
  const upperEdges = Float64Array.from(importance, (weight) => (total += weight));
  return () => bisectRight(upperEdges, random.uniform() * total, 0, upperEdges.length - 1);
}

export const fitRowsTask = { name: 'fitRows', run: fitRows };
