import { sum } from '../../shared/statistics';
import { type LinkOptions, sectionsLinked } from './objects/link-model';
import type { ObjectSummary, OwnSection } from './objects/summary';

/** The link that `LINKED.help` describes. */
const ASSUMED_LINK: LinkOptions = { gcSections: true, icf: true };

/** The text size of an executable that lld makes of the objects, in this order, without running it. */
export function linkedSize(objects: readonly ObjectSummary[], link = ASSUMED_LINK): number {
  const sections = sectionsLinked(
    objects.flatMap(({ graph }) => graph ?? []),
    link,
  );
  const laidOut = sizeOf(sections.map(({ output, bytes, alignment }) => ({ name: output, bytes, alignment })));
  return (
    laidOut + sum(sections.map(({ unwindBytes }) => unwindBytes)) + mergedSize(objects.filter(({ graph }) => !graph))
  );
}

/** For the formats whose references are not read: only the copies of what is shared go. */
function mergedSize(objects: readonly ObjectSummary[]): number {
  const firstCopies = new Map<string, number>();
  for (const { shared } of objects)
    for (const [key, bytes] of shared) if (!firstCopies.has(key)) firstCopies.set(key, bytes);
  return sizeOf(objects.flatMap(({ own }) => own)) + sum(firstCopies.values());
}

function sizeOf(sections: OwnSection[]): number {
  const ends = new Map<string, number>();
  for (const { name, bytes, alignment } of sections)
    ends.set(name, Math.ceil((ends.get(name) ?? 0) / alignment) * alignment + bytes);
  return sum(ends.values());
}

/** In how many of the lists each key stands. */
export function countCopies(keyLists: Iterable<Iterable<string>>): Map<string, number> {
  const copies = new Map<string, number>();
  for (const keys of keyLists) for (const key of new Set(keys)) copies.set(key, (copies.get(key) ?? 0) + 1);
  return copies;
}

/** One object's part of a link: what it shares with others is divided between them. */
export function shareOfLink({ own, shared }: ObjectSummary, copies: ReadonlyMap<string, number>): number {
  return sum(own.map(({ bytes }) => bytes)) + sum(Array.from(shared, ([key, bytes]) => bytes / (copies.get(key) ?? 1)));
}
