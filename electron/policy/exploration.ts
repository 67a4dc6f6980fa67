import { sigmoid } from './network';

/** How a policy's logit becomes a known probability of inlining. */
export type Exploration =
  | { kind: 'softmax' }
  /** Acts greedily but for rare flips, which fall mostly on uncertain decisions. */
  | { kind: 'flips'; rate: number };

export const SOFTMAX: Exploration = { kind: 'softmax' };

/** The appeal of a decision that the policy is sure of, so that a confident mistake is still found. */
const MIN_FLIP_APPEAL = Number(process.env.X_FLOOR ?? 0.03);

export function flipAppeal(logit: number): number {
  const inline = sigmoid(logit);
  return MIN_FLIP_APPEAL + 4 * inline * (1 - inline);
}

/** The log-probability of an action: 1 inlines, 0 does not. */
export function logProbability(exploration: Exploration, logit: number, action: number): number {
  if (exploration.kind === 'softmax') {
    const margin = action === 1 ? logit : -logit;
    return Math.min(margin, 0) - Math.log1p(Math.exp(-Math.abs(margin)));
  }
  const flip = Math.min(0.5, exploration.rate * flipAppeal(logit));
  return action === greedyAction(logit) ? Math.log1p(-flip) : Math.log(flip);
}

export function greedyAction(logit: number): number {
  return logit > 0 ? 1 : 0;
}
