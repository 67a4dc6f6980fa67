import type { Deferral, Policy } from './policy';

/** The logit of a deferred yes. It leaves no doubt, so a softmax does not explore there. */
export const DEFERRED_LOGIT = 20;
/** How far a feature may go beyond what training saw: this many times as far from zero. */
const REACH = 2;

export function defers({ ranges }: Deferral, row: ArrayLike<number>): boolean {
  return ranges.some(({ feature, low, high }) => row[feature] < low || row[feature] > high);
}

export function deferredLogit({ rule }: Deferral, row: ArrayLike<number>): number {
  return row[rule.feature] > rule.atMost ? -DEFERRED_LOGIT : DEFERRED_LOGIT;
}

/** The same policy, with ranges that also reach around these observations. One that never defers stays so. */
export function widened(policy: Policy, batches: readonly Float32Array[]): Policy {
  const { deferral, features } = policy;
  if (!deferral) return policy;
  const ranges = deferral.ranges.map(({ feature, low, high }) => {
    for (const rows of batches) {
      for (let at = feature; at < rows.length; at += features.length) {
        low = Math.min(low, REACH * rows[at]);
        high = Math.max(high, REACH * rows[at]);
      }
    }
    return { feature, low, high };
  });
  return { ...policy, deferral: { ...deferral, ranges } };
}

/** The cut in a feature that best tells the teacher's yes from its no. Of equal ones, the nearest to zero. */
export function fitRule(
  feature: number,
  lessons: readonly { observation: Float32Array; action: number }[],
): Deferral['rule'] {
  const votes = new Map([[0, 0]]);
  for (const { observation, action } of lessons)
    votes.set(observation[feature], (votes.get(observation[feature]) ?? 0) + (action === 1 ? 1 : -1));
  let [margin, best] = [0, { margin: -Infinity, atMost: 0 }];
  for (const [value, vote] of [...votes].sort(([a], [b]) => a - b)) {
    margin += vote;
    if (margin > best.margin || (margin === best.margin && Math.abs(value) < Math.abs(best.atMost)))
      best = { margin, atMost: value };
  }
  return { feature, atMost: best.atMost };
}
