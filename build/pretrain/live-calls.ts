// The calls of a build that reach its program, each with how many times it stands there.
import { rollup } from 'd3-array';
import { columnOf } from '../../electron/compiler/tensor-spec';
import { listOfSites } from '../../electron/rollouts/call-sites';
import { observationAt } from '../../electron/rollouts/trajectory-recorder';
import { sum } from '../../shared/statistics';
import { MOST_COST } from './labels';
import type { RolledProject } from './roll-out';

/** A C function, or a static one of C++: each module has its own. */
const PER_MODULE = /^(?!_Z)|^_ZL|_GLOBAL__N_/;

interface Call {
  row: number;
  module: number;
  observation: Float32Array;
  isInlined: boolean;
  /** LLVM would refuse it. */
  isCostly: boolean;
  /** How many times it stands in the program. */
  count: number;
  /** Its caller is one that LLVM inlines for nothing, and that has grown into a function of its own. */
  isInWrapper: boolean;
}

interface LiveCallee {
  name: string;
  calls: Call[];
  isKept: boolean;
  /** Its part of the code that it shares, or would share, with the functions that the linker folds it with. */
  share: number;
}

type Twins = Map<string, number>;

/**
 * A call inside a function that the policy chose to inline counts once, as if that function had stayed. The other copies are
 * charged to that choice. Otherwise every link of a chain of single calls would be blamed for the one link that fans out.
 */
export function liveCallees(rolled: RolledProject, plain: RolledProject): LiveCallee[] {
  const [twins, plainTwins] = [rolled, plain].map(twinsIn);
  const counted = countCalls(rolled, twins, plainTwins, new Map());
  const chosen = [...counted].filter(([, { calls }]) => calls.some((call) => call.isInlined && call.isCostly));
  const standing = new Map(
    chosen.map(([key, { calls, share }]) => [key, share / new Set(calls.map(({ module }) => module)).size]),
  );
  return [...countCalls(rolled, twins, plainTwins, standing).values()];
}

/** For each function of the program, how many share its code. */
function twinsIn({ symbols }: RolledProject): Twins {
  const own = symbols.filter(({ address }) => address !== undefined);
  const counts = rollup(
    own,
    ({ length }) => length,
    ({ address }) => address,
  );
  return new Map(own.map(({ name, address }) => [name, counts.get(address)!]));
}

/** `standing` overrules how many times a function's inlined calls count in each module. */
function countCalls(
  { modules }: RolledProject,
  twins: Twins,
  plainTwins: Twins,
  standing: Map<string, number>,
): Map<string, LiveCallee> {
  const emitters = rollup(
    modules.flatMap(({ functions }) => [...functions.keys()]),
    ({ length }) => length,
    (name) => name,
  );
  const callees = new Map<string, LiveCallee>();
  let firstRow = 0;
  modules.forEach(({ trajectory, functions }, module) => {
    const cost = columnOf(trajectory.features, 'cost_estimate');
    const keyOf = (name: string): string => (PER_MODULE.test(name) ? `${module} ${name}` : name);
    const keptShare = (name: string): number =>
      functions.has(name) && twins.has(name)
        ? 1 / twins.get(name)! / (functions.get(name)!.shared ? emitters.get(name)! : 1)
        : 0;
    const copies = new Map<string, number>();
    // The inliner works from the leaves up, so going backwards, a caller's own copies are all counted by now.
    for (const [at, { caller, callee: name }] of [...listOfSites(trajectory.sites).entries()].reverse()) {
      const [isInlined, observation] = [trajectory.actions[at] === 1, observationAt(trajectory, at)];
      // A call that stays is asked about again in each copy of its caller.
      const present = keptShare(caller) + (isInlined ? (copies.get(caller) ?? 0) : 0);
      if (present === 0) continue;
      const count = isInlined ? (standing.get(keyOf(caller)) ?? present) : present;
      if (isInlined) copies.set(name, (copies.get(name) ?? 0) + count);
      const isKept = twins.has(name) && (functions.has(name) || !PER_MODULE.test(name));
      if (!callees.has(keyOf(name))) callees.set(keyOf(name), { name, calls: [], isKept, share: 0 });
      callees.get(keyOf(name))!.calls.push({
        row: firstRow + at,
        module,
        observation,
        isInlined,
        isCostly: observation[cost] > MOST_COST,
        count,
        isInWrapper: !plainTwins.has(caller) && (twins.has(caller) || standing.has(keyOf(caller))),
      });
    }
    firstRow += trajectory.actions.length;
  });
  for (const callee of callees.values()) {
    const { name, calls, isKept } = callee;
    // Where its callers were folded, it would have been too.
    callee.share = isKept
      ? 1 / twins.get(name)!
      : Math.min(1 / (plainTwins.get(name) ?? 1), sum(calls.map(({ count }) => count)));
  }
  return callees;
}
