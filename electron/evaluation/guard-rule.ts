// When the launcher's guard keeps the plain output. The sizes of a rebuild are worked out by the same rule.
import { sum } from '../../shared/statistics';
import type { ObjectSummary } from '../compiler/objects/summary';

/** A linker aligns each object's code and its unwind records, which can take back a saving of fewer bytes than this. */
const PADDING_BYTES = 16;

/** For a policy that was trained for size. */
export function isWorseObject(measure: string, advised: ObjectSummary, plain: ObjectSummary): boolean {
  return advised.text > plain.text || (measure === 'linked' && sureSaving(advised, plain) < PADDING_BYTES);
}

/**
 * The bytes that a program loses when `advised` replaces `plain`, if other objects use the same inline functions.
 * The linker may then take another object's copy, so dropping or shrinking one saves nothing, while growing one may cost.
 */
function sureSaving(advised: ObjectSummary, plain: ObjectSummary): number {
  const own = ({ own: sections }: ObjectSummary): number => sum(sections.map(({ bytes }) => bytes));
  const grown = Array.from(advised.shared, ([key, bytes]) => Math.max(0, bytes - (plain.shared.get(key) ?? 0)));
  return own(plain) - own(advised) - sum(grown);
}
