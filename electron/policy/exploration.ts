import { sigmoid } from './network';

/** How a policy strays from its greedy answers, with known probabilities. */
export type Exploration =
  /** By its logits: a softmax, or for a continuous action a normal distribution. */
  | { kind: 'softmax' }
  /** For a yes or no: greedy but for rare flips, which fall mostly on uncertain decisions. */
  | { kind: 'flips'; rate: number };

export const SOFTMAX: Exploration = { kind: 'softmax' };

/** The appeal of a decision that the policy is sure of, so that a confident mistake is still found. */
const MIN_FLIP_APPEAL = 0.03;

export function flipAppeal(logit: number): number {
  const inline = sigmoid(logit);
  return MIN_FLIP_APPEAL + 4 * inline * (1 - inline);
}

export function flipProbability(rate: number, logit: number): number {
  return Math.min(0.5, rate * flipAppeal(logit));
}

/** The greedy answer to a yes or no. */
export function greedyAction(logit: number): number {
  return logit > 0 ? 1 : 0;
}
