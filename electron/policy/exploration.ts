import { sigmoid } from './network';

/** How a policy strays from its greedy answers, with known probabilities. */
export type Exploration =
  /** By its logits: a softmax, or for a continuous action a normal distribution. */
  | { kind: 'softmax' }
  /** Greedy, but for a share of the decisions, which get any legal answer with equal odds. Not for a continuous action. */
  | { kind: 'epsilon'; rate: number }
  /** For a yes or no: greedy but for rare flips, which fall mostly on a no or on an uncertain yes. */
  | { kind: 'flips'; rate: number };

export const SOFTMAX: Exploration = { kind: 'softmax' };

/**
 * The appeal of a decision that the policy is sure of. A sure yes is mostly a trivial call, and right. The savings lie
 * behind a sure no, which the warm start has from a heuristic that does not count on an inline function going away.
 */
const SURE_APPEAL = { yes: 0.02, no: 0.7 };

export function flipAppeal(logit: number): number {
  const yes = sigmoid(logit);
  return (greedyAction(logit) ? SURE_APPEAL.yes : SURE_APPEAL.no) + 4 * yes * (1 - yes);
}

export function flipProbability(rate: number, logit: number): number {
  return Math.min(0.5, rate * flipAppeal(logit));
}

/** The greedy answer to a yes or no. */
export function greedyAction(logit: number): number {
  return logit > 0 ? 1 : 0;
}
