// Labels from a policy's own build. The link shows how many copies each inlined call really left, and which functions
// would have gone or come back, so one build gives a label for every callee, in the state that the policy really meets.
import { rollup } from 'd3-array';
import { columnOf } from '../../electron/compiler/tensor-spec';
import { joinFloats } from '../../electron/learners/fitting/arrays';
import { listOfSites } from '../../electron/rollouts/call-sites';
import { observationAt } from '../../electron/rollouts/trajectory-recorder';
import { sum } from '../../shared/statistics';
import { type Callee, type Labels, MOST_COST } from './labels';
import type { RolledProject } from './roll-out';

// These are fitted to the training projects' functions into which a policy inlined one call more than LLVM did.
/** The bytes that a caller grows by. */
const COPY = { bytes: 5, perCost: 0.72 };
/** What a function takes beyond a copy of it: the call, a prologue, and its unwind record with an entry in the index. */
const OVERHEAD = { bytes: 21, perUnwindByte: 0.82 };
const USUAL_UNWIND_BYTES = 27;
const UNWIND_INDEX_BYTES = 8;

/** A C function, or a static one of C++: each module has its own. */
const PER_MODULE = /^(?!_Z)|^_ZL|_GLOBAL__N_/;

interface Call {
  row: number;
  module: number;
  observation: Float32Array;
  isInlined: boolean;
  /** How many times it stands in the program. */
  count: number;
}

/** `plain` is LLVM's build, which shows how the functions fold that the policy has removed. */
export function labelsInHindsight(rolled: RolledProject, plain: RolledProject, pinned: ReadonlySet<string>): Labels {
  const { features } = rolled.modules.find(({ trajectory }) => trajectory.actions.length > 0)!.trajectory;
  const cost = columnOf(features, 'cost_estimate');
  const [twins, plainTwins] = [rolled, plain].map(twinsIn);
  const exported = new Set(
    rolled.isShared ? rolled.symbols.filter(({ isLocal }) => !isLocal).map(({ name }) => name) : [],
  );
  const callees = [...callsByCallee(rolled, twins).values()].flatMap(({ name, calls }): Callee[] => {
    const size = calls.map(({ module }) => rolled.modules[module].functions.get(name)).find(Boolean);
    const isKept = twins.has(name) && (size !== undefined || !PER_MODULE.test(name));
    const isPinned = pinned.has(name) || (isKept && (exported.has(name) || calls.every((call) => call.isInlined)));
    // Where its callers were folded, it would have been too.
    const share = isKept
      ? 1 / twins.get(name)!
      : Math.min(1 / (plainTwins.get(name) ?? 1), sum(calls.map(({ count }) => count)));
    const costly = calls.filter(({ observation }) => observation[cost] > MOST_COST);
    if (costly.length === 0) return [];
    const overhead = OVERHEAD.bytes + OVERHEAD.perUnwindByte * (size?.unwindBytes ?? USUAL_UNWIND_BYTES);
    const guesses = costly.map(({ observation }) => COPY.bytes + COPY.perCost * observation[cost]);
    // The dearest copy is the one that its arguments simplify least, and so it is nearest to the function itself.
    const dearest = Math.max(...guesses);
    const copy = size ? Math.max(COPY.bytes, size.bytes + size.unwindBytes + UNWIND_INDEX_BYTES - overhead) : dearest;
    return [
      {
        freed: isPinned ? 0 : share * (copy + overhead),
        calls: costly.map(({ row, count }, at) => ({ row, bytes: (count * copy * guesses[at]) / dearest })),
      },
    ];
  });
  const rows = joinFloats(rolled.modules.map(({ trajectory }) => trajectory.observations));
  return { features, rows, callees, plainText: plain.text };
}

/** For each function of the program, how many share its code. */
function twinsIn({ symbols }: RolledProject): Map<string, number> {
  const own = symbols.filter(({ address }) => address !== undefined);
  const counts = rollup(
    own,
    ({ length }) => length,
    ({ address }) => address,
  );
  return new Map(own.map(({ name, address }) => [name, counts.get(address)!]));
}

/** The calls that reach the program. */
function callsByCallee(
  { modules }: RolledProject,
  twins: Map<string, number>,
): Map<string, { name: string; calls: Call[] }> {
  const emitters = rollup(
    modules.flatMap(({ functions }) => [...functions.keys()]),
    ({ length }) => length,
    (name) => name,
  );
  const callees = new Map<string, { name: string; calls: Call[] }>();
  let firstRow = 0;
  modules.forEach(({ trajectory, functions }, module) => {
    const keptShare = (name: string): number =>
      functions.has(name) && twins.has(name)
        ? 1 / twins.get(name)! / (functions.get(name)!.shared ? emitters.get(name)! : 1)
        : 0;
    const copies = new Map<string, number>();
    // The inliner works from the leaves up, so going backwards, a caller's own copies are all counted by now.
    for (const [at, { caller, callee }] of [...listOfSites(trajectory.sites).entries()].reverse()) {
      const isInlined = trajectory.actions[at] === 1;
      // A call that stays is asked about again in each copy of its caller.
      const count = keptShare(caller) + (isInlined ? (copies.get(caller) ?? 0) : 0);
      if (count === 0) continue;
      if (isInlined) copies.set(callee, (copies.get(callee) ?? 0) + count);
      const key = PER_MODULE.test(callee) ? `${module} ${callee}` : callee;
      const { calls } = callees.get(key) ?? callees.set(key, { name: callee, calls: [] }).get(key)!;
      calls.push({ row: firstRow + at, module, observation: observationAt(trajectory, at), isInlined, count });
    }
    firstRow += trajectory.actions.length;
  });
  return callees;
}
