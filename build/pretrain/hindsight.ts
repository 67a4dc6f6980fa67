// Labels from a policy's own build. The link shows how many copies each inlined call really left, and which functions
// would have gone or come back, so one build gives a label for every callee, in the state that the policy really meets.
import { columnOf } from '../../electron/compiler/tensor-spec';
import { joinFloats } from '../../electron/learners/fitting/arrays';
import { listOfSites } from '../../electron/rollouts/call-sites';
import type { Trajectory } from '../../electron/rollouts/problem';
import { sum } from '../../shared/statistics';
import { type Callee, type Labels, MOST_COST } from './labels';
import { liveCallees } from './live-calls';
import type { RolledProject } from './roll-out';

// With these, the labels of a policy's build add up to about what its real link saved.
/** The bytes that a caller grows by. */
const COPY = { bytes: 5, perCost: 0.72 };
/** What a function takes beyond a copy of it: the call, a prologue, what its caller cannot simplify, and its unwind record. */
const OVERHEAD = { bytes: 36, perUnwindByte: 0.82 };
const USUAL_UNWIND_BYTES = 27;
const UNWIND_INDEX_BYTES = 8;

/** A function of a shared library costs the program its name, and entries in the symbol table, the relocations and the PLT. */
const IMPORT_BYTES = 67;

/** `plain` is LLVM's build, which shows how the functions fold that the policy has removed. */
export function labelsInHindsight(rolled: RolledProject, plain: RolledProject, pinned: ReadonlySet<string>): Labels {
  const { features } = rolled.modules.find(({ trajectory }) => trajectory.actions.length > 0)!.trajectory;
  const [cost, bonus, external] = ['cost_estimate', 'last_call_to_static_bonus', 'is_callee_avail_external'].map(
    (name) => columnOf(features, name),
  );
  const exported = new Set(
    rolled.isShared ? rolled.symbols.filter(({ isLocal }) => !isLocal).map(({ name }) => name) : [],
  );
  const callees = liveCallees(rolled, plain).flatMap(({ name, calls, isKept, share }): Callee[] => {
    const costly = calls.filter(({ isCostly }) => isCostly);
    if (costly.length === 0) return [];
    const size = calls.map(({ module }) => rolled.modules[module].functions.get(name)).find(Boolean);
    const mustStay = (exported.has(name) && !size?.shared) || calls.every(({ isInlined }) => isInlined);
    const overhead = OVERHEAD.bytes + OVERHEAD.perUnwindByte * (size?.unwindBytes ?? USUAL_UNWIND_BYTES);
    const guesses = costly.map(({ observation }) => COPY.bytes + COPY.perCost * observation[cost]);
    // The dearest copy is the one that its arguments simplify least, and so it is nearest to the function itself.
    const dearest = Math.max(...guesses);
    const copy = size ? Math.max(COPY.bytes, size.bytes + size.unwindBytes + UNWIND_INDEX_BYTES - overhead) : dearest;
    // LLVM inlines the last call of a static function itself, but that copy too is there only because the others went.
    const lastCalls = calls.filter(({ isCostly, observation }) => !isCostly && observation[bonus] > 0);
    const freed =
      !size && costly[0].observation[external] > 0
        ? IMPORT_BYTES + name.length
        : share * (copy + overhead) - copy * sum(lastCalls.map(({ count }) => count));
    return [
      {
        freed: pinned.has(name) || (isKept && mustStay) ? 0 : Math.max(0, freed),
        calls: costly.map(({ row, count, isInWrapper }, at) => ({
          row,
          bytes: count * ((copy * guesses[at]) / dearest + (isInWrapper ? overhead : 0)),
        })),
      },
    ];
  });
  const rows = joinFloats(rolled.modules.map(({ trajectory }) => withAllUsers(trajectory)));
  return { features, rows, callees, plainText: plain.text };
}

/** Each inlined call takes a user from its callee. A label is of all the calls, so it goes with the count that the first one saw. */
function withAllUsers({ features, observations, actions, sites }: Trajectory): Float32Array {
  const [cost, users] = ['cost_estimate', 'callee_users'].map((name) => columnOf(features, name));
  const rows = observations.slice();
  const taken = new Map<string, number>();
  listOfSites(sites).forEach(({ callee }, at) => {
    const [row, earlier] = [at * features.length, taken.get(callee) ?? 0];
    rows[row + users] += earlier;
    if (actions[at] === 1 && rows[row + cost] > MOST_COST) taken.set(callee, earlier + 1);
  });
  return rows;
}
