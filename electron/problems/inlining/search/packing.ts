import { workOf } from '../../../../shared/measured-sample';
import { sum } from '../../../../shared/statistics';
import type { SearchSpace } from '../../../learners/searcher';
import type { FunctionMove } from './function-moves';
import { type Claims, type Estimate, worthOf } from './move';

/** A move, and what is now believed of it. */
export type Candidate = Estimate & { move: FunctionMove };

/** Those that promise most for the functions that they take up come first. */
export function byPromise(candidates: readonly Candidate[]): Candidate[] {
  const promise = (candidate: Candidate): number => worthOf(candidate) / Math.sqrt(1 + candidate.move.users.length);
  return candidates.toSorted((a, b) => promise(b) - promise(a));
}

/** As many as one build can tell apart. Up to `sharing` likely winners may change one function, and any other has it alone. */
export function packFunctions(candidates: readonly Candidate[], claims: Claims, sharing: number): Candidate[] {
  const load = new Map<string, number>();
  const taken = new Set<string>();
  return candidates.filter(({ move, gain, spread }) => {
    const room = gain > spread ? 1 : sharing;
    const touched = new Set([...move.subjects, ...move.users.map(([name]) => name)]);
    const isFull = [...touched].some((name) => (load.get(name) ?? 0) + room > sharing);
    if (isFull || move.subjects.some((name) => taken.has(name)) || !claims.allows(move)) return false;
    for (const name of touched) load.set(name, (load.get(name) ?? 0) + room);
    for (const name of move.subjects) taken.add(name);
    return true;
  });
}

/** In the unit of `workOf`: the modules that define a changed function are compiled again, and the programs linked. */
export function workOfFunctions({ modules, surveys }: SearchSpace, candidates: readonly Candidate[]): number {
  const changed = new Set(candidates.flatMap(({ move }) => move.changes!.map(([name]) => name)));
  const shareOf = ({ name, lto }: SearchSpace['modules'][number]): number => {
    const compiles = Number(surveys.get(name)!.defined.some((subject) => changed.has(subject)));
    return lto === 'none' ? 0.1 + compiles : 0.7 + 0.6 * compiles;
  };
  return sum(modules.map((module) => shareOf(module) * workOf(module)));
}
