import { sum } from '../../shared/statistics';
import type { ObjectSummary } from '../compiler/objects/summary';

/**
 * The bytes that a program gains when `advised` replaces `plain`, if other objects use the same inline functions.
 * One that `advised` has inlined away is then still linked, so dropping it saves nothing.
 */
export function growthOfLink(advised: ObjectSummary, plain: ObjectSummary): number {
  const own = ({ own: sections }: ObjectSummary): number => sum(sections.map(({ bytes }) => bytes));
  return (
    own(advised) - own(plain) + sum(Array.from(advised.shared, ([key, bytes]) => bytes - (plain.shared.get(key) ?? 0)))
  );
}
