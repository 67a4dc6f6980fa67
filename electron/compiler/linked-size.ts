import { sum } from '../../shared/statistics';
import type { ObjectSummary } from './objects/summary';

/** The text size of `ld.lld -r` over the objects, in this order, without running it. */
export function linkedSize(objects: readonly ObjectSummary[]): number {
  const sections = new Map<string, number>();
  const firstCopies = new Map<string, number>();
  for (const { own, shared } of objects) {
    for (const { name, bytes, alignment } of own) {
      sections.set(name, Math.ceil((sections.get(name) ?? 0) / alignment) * alignment + bytes);
    }
    for (const [key, bytes] of shared) if (!firstCopies.has(key)) firstCopies.set(key, bytes);
  }
  return sum(sections.values()) + sum(firstCopies.values());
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
