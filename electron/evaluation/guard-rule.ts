// When the launcher's guard keeps the plain output. The sizes of a rebuild are worked out by the same rule.
import { sum } from '../../shared/statistics';
import type { ObjectSummary } from '../compiler/objects/summary';

/** For a policy that was trained for size. */
export function isWorseObject(measure: string, advised: ObjectSummary, plain: ObjectSummary): boolean {
  return advised.text > plain.text || (measure === 'linked' && growthOfLink(advised, plain) > 0);
}

/**
 * The bytes that a program gains when `advised` replaces `plain`, if other objects use the same inline functions.
 * One that `advised` has inlined away is then still linked, so dropping it saves nothing.
 */
function growthOfLink(advised: ObjectSummary, plain: ObjectSummary): number {
  const own = ({ own: sections }: ObjectSummary): number => sum(sections.map(({ bytes }) => bytes));
  return (
    own(advised) - own(plain) + sum(Array.from(advised.shared, ([key, bytes]) => bytes - (plain.shared.get(key) ?? 0)))
  );
}
