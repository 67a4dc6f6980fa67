import { expect, test } from 'vitest';
import { labelsInHindsight } from '../../../build/pretrain/hindsight';
import { slopesOf, stakesOf } from '../../../build/pretrain/member';
import { tableOfSites } from '../../../electron/rollouts/call-sites';

const features = [{ name: 'cost_estimate', port: 0, type: 'int64_t', shape: [1] }];

/** Each call is [caller, callee, cost, inlined]. The linker folds the functions that share an address. */
function build(calls, addresses) {
  const trajectory = {
    features,
    observations: Float32Array.from(calls, (call) => call[2]),
    actions: Float32Array.from(calls, (call) => call[3]),
    sites: tableOfSites(calls.map(([caller, callee]) => ({ caller, callee }))),
  };
  const functions = new Map(
    Object.keys(addresses).map((name) => [name, { bytes: 100, unwindBytes: 24, shared: false }]),
  );
  const symbols = Object.entries(addresses).map(([name, address]) => ({ name, address, size: 100, isLocal: false }));
  return { modules: [{ trajectory, functions }], symbols, text: 1000, isShared: false };
}

test('a copy counts as often as the program holds it, and a function that must stay frees nothing', () => {
  const calls = [
    ['wrapper', 'leaf', 25, 1],
    ['a', 'wrapper', 0, 1],
    ['b', 'wrapper', 0, 1],
    ['dead', 'wrapper', 0, 1],
  ];
  const leafOf = (addresses, pinned = []) => {
    const rolled = build(calls, addresses);
    return labelsInHindsight(rolled, rolled, new Set(pinned)).callees[0];
  };
  const [apart, folded] = [leafOf({ a: 1, b: 2 }), leafOf({ a: 1, b: 1 })];
  expect(apart.calls[0].bytes).toBeCloseTo(2 * folded.calls[0].bytes);
  expect(folded.freed).toBeGreaterThan(folded.calls[0].bytes);
  expect(leafOf({ a: 1, b: 2 }, ['leaf']).freed).toBe(0);
});

test('the calls of a callee that pays are drawn towards yes, and most of all the one that holds out', () => {
  const temper = { caution: 1, mostLoss: 2000 };
  const calls = [0, 1].map((row) => ({ row, bytes: 30 }));
  const [willing, unwilling] = slopesOf(stakesOf({ freed: 100, calls }, temper), [0.5, -0.5], [0.5, 0.5]);
  expect(unwilling).toBeLessThan(Math.min(0, willing));
  const losing = slopesOf(stakesOf({ freed: 0, calls }, temper), [0.5, -0.5], [0.5, 0.5]);
  expect(Math.min(...losing)).toBeGreaterThan(0);
});
