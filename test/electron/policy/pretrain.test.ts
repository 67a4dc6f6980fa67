import { expect, test } from 'vitest';
import { labelsInHindsight } from '../../../build/pretrain/hindsight';
import { slopesOf, stakesOf } from '../../../build/pretrain/member';
import { tableOfSites } from '../../../electron/rollouts/call-sites';

const features = ['cost_estimate', 'last_call_to_static_bonus', 'callee_users', 'is_callee_avail_external'].map(
  (name) => ({ name, port: 0, type: 'int64_t', shape: [1] }),
);
const STATIC_BONUS = 15_000;

/** Each call is [caller, callee, cost, inlined]. The linker folds the functions that share an address. */
function build(calls, addresses) {
  const trajectory = {
    features,
    observations: Float32Array.from(calls.flatMap(([, , cost]) => [cost, Number(cost < -STATIC_BONUS / 2), 0, 0])),
    actions: Float32Array.from(calls, (call) => call[3]),
    sites: tableOfSites(calls.map(([caller, callee]) => ({ caller, callee }))),
  };
  const functions = new Map(
    Object.keys(addresses).map((name) => [name, { bytes: 100, unwindBytes: 24, shared: false }]),
  );
  const symbols = Object.entries(addresses).map(([name, address]) => ({ name, address, size: 100, isLocal: false }));
  return { modules: [{ trajectory, functions }], symbols, text: 1000, isShared: false };
}

function calleesOf(calls, addresses, pinned = [], plainAddresses = addresses) {
  return labelsInHindsight(build(calls, addresses), build(calls, plainAddresses), new Set(pinned)).callees;
}

const savingOf = ({ freed, calls }) => calls.reduce((left, { bytes }) => left - bytes, freed);

test('the copy that LLVM makes of a static function at its last call is charged to the call before', () => {
  const first = ['a', 'helper', 500, 1];
  const savings = [[first], [first, ['b', 'helper', 500 - STATIC_BONUS, 1]]].map((calls) =>
    savingOf(calleesOf(calls, { a: 1, b: 2 })[0]),
  );
  expect(savings.map(Math.sign)).toEqual([1, -1]);
});

test('in a chain of inlined functions, only the one that fans out is blamed', () => {
  const calls = [
    ['middle', 'leaf', 500, 1],
    ['a', 'middle', 600, 1],
    ['b', 'middle', 600, 1],
  ];
  const [middle, leaf] = calleesOf(calls, { a: 1, b: 2 }, [], { a: 1, b: 2, middle: 3, leaf: 4 }).map(savingOf);
  expect([middle, leaf].map(Math.sign)).toEqual([-1, 1]);
});

test('a copy counts as often as the program holds it, and a function that must stay frees nothing', () => {
  const calls = [
    ['wrapper', 'leaf', 25, 1],
    ['a', 'wrapper', 0, 1],
    ['b', 'wrapper', 0, 1],
    ['dead', 'wrapper', 0, 1],
  ];
  const leafOf = (addresses, pinned = []) => calleesOf(calls, addresses, pinned)[0];
  const [apart, folded] = [leafOf({ a: 1, b: 2 }), leafOf({ a: 1, b: 1 })];
  expect(apart.calls[0].bytes).toBeCloseTo(2 * folded.calls[0].bytes);
  expect(folded.freed).toBeGreaterThan(folded.calls[0].bytes);
  expect(leafOf({ a: 1, b: 2 }, ['leaf']).freed).toBe(0);
});

test('the calls of a callee that pays are drawn towards yes, and most of all the one that holds out', () => {
  const calls = [0, 1].map((row) => ({ row, bytes: 30 }));
  const [willing, unwilling] = slopesOf(stakesOf({ freed: 100, calls }, 1), [0.5, -0.5], [0.5, 0.5]);
  expect(unwilling).toBeLessThan(Math.min(0, willing));
  const losing = slopesOf(stakesOf({ freed: 0, calls }, 1), [0.5, -0.5], [0.5, 0.5]);
  expect(Math.min(...losing)).toBeGreaterThan(0);
});
