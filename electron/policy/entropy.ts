import { mean, sum } from '../../shared/statistics';

/** One sampled decision, as log-probabilities of the action taken. */
export interface SampledDecision {
  /** Under the policy that really sampled it. */
  gen: number;
  /** Under the current policy. */
  cur: number;
}

/** An importance-weighted estimate of the current policy's entropy. It is logged and never differentiated. */
export function approxEntropy(decisions: readonly SampledDecision[]): number {
  return -mean(decisions.map(({ gen, cur }) => Math.exp(cur - gen) * cur));
}

export function meanImportanceRatio(decisions: readonly SampledDecision[]): number {
  return mean(decisions.map(({ gen, cur }) => Math.exp(cur - gen)));
}

/** The entropy of one decision, from the log-probability of each action. A masked action has -Infinity. */
export function exactEntropy(logProbabilities: readonly number[]): number {
  return -sum(
    logProbabilities.filter(Number.isFinite).map((logProbability) => Math.exp(logProbability) * logProbability),
  );
}
