import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { imitate } from '../../../electron/learners/imitation';
import type { TrainingModule } from '../../../electron/learners/learner';
import { bindToFeatures } from '../../../electron/policy/bind';
import { fitRule, widened } from '../../../electron/policy/deferral';
import type { Policy } from '../../../electron/policy/policy';
import { loadPolicy, savePolicy } from '../../../electron/policy/policy-file';
import { flips } from '../../../electron/problems/inlining/flips/flips';
import { observationAt } from '../../../electron/rollouts/trajectory-recorder';
import { whittleOk } from '../../support/cli';
import { stepContext } from '../../support/step-context';
import { tempFolder } from '../../support/temp';
import { tinyCorpus } from '../../support/tiny-corpus';
import { tinyConfig, Trial } from '../../support/trials';
import { workshop } from '../launcher/workshop';
import { constantPolicy } from './constant-policy';
import { decisionsOf } from './test-policies';
import { loadTflite } from './tflite/lite-runtime';

const STORED = path.resolve('test/fixtures/policies/v1-inlining');
const corpus = await tinyCorpus();
const context = await stepContext(corpus, 4, {
  hiddenUnits: [2],
  credit: { updates: 20, probes: 2, flipsPerFunction: 1 },
});
const { policy: warmStart } = await imitate({ ...context, modules: context.modules.slice(0, 1) }, flips.exploration);
const integer = (name: string) => ({ name, port: 0, type: 'int64_t' as const, shape: [1] });
const rows = (...all: number[][]) => all.map((row) => Float32Array.from(row));

/** Inlines every call of a function with two to four users. */
const eager: Policy = {
  ...constantPolicy(true),
  features: [integer('callee_users'), integer('cost_estimate')],
  deferral: { ranges: [{ feature: 0, low: 2, high: 4 }], rule: { feature: 1, atMost: 0 } },
};
const alwaysDeferring = { ...eager, deferral: { ...eager.deferral!, ranges: [{ feature: 0, low: -1, high: -1 }] } };

const costOf = async (module: TrainingModule, policy: Policy) =>
  (await context.rollout(module, { kind: 'greedy', policy }))!.rollout.cost;

async function saved(policy: Policy) {
  const folder = tempFolder();
  await savePolicy(folder, policy);
  return folder;
}

test("the network answers up to a range's ends, and the rule beyond them", () => {
  expect(decisionsOf(eager, rows([1, 5], [2, 5], [4, 5], [5, 5], [5, 0], [1, -5]))).toEqual([0, 1, 1, 0, 1, 1]);
});

test("a deferral follows its features into a compiler's order", () => {
  const bound = bindToFeatures(eager, ['cost_estimate', 'other', 'callee_users'].map(integer));
  expect(decisionsOf(bound, rows([5, 9, 4], [5, 3, 5], [0, 3, 5]))).toEqual([1, 0, 1]);
});

test('a range reaches twice as far as what was seen, and never narrows', () => {
  expect(widened(eager, rows([1, 99, 5, 99], [-3, 99])).deferral!.ranges).toEqual([{ feature: 0, low: -6, high: 10 }]);
  expect(widened(eager, rows([1, 99]))).toEqual(eager);
  expect(widened(constantPolicy(true), rows([9]))).toEqual(constantPolicy(true));
});

test("the rule is the cut that agrees most with the teacher's answers", () => {
  const cutOf = (...lessons: number[][]) =>
    fitRule(
      0,
      lessons.map(([cost, action]) => ({ observation: Float32Array.of(cost), action })),
    ).atMost;
  expect(cutOf([-30, 1], [25, 0])).toBe(0);
  expect(cutOf([-5, 1], [10, 0], [20, 1], [45, 1], [50, 0], [60, 0], [70, 1])).toBe(45);
});

test('a warm start that defers every call compiles as plain clang does', async () => {
  const reckless = {
    ...warmStart,
    network: { ...warmStart.network, weights: warmStart.network.weights.map(() => 0).fill(1, -1) },
  };
  const costsOf = (policy: Policy) => Promise.all(context.modules.map((module) => costOf(module, policy)));
  const plain = context.modules.map(({ baseline }) => baseline.cost);
  expect(
    await costsOf({ ...reckless, deferral: { ...warmStart.deferral!, ranges: [{ feature: 0, low: -1, high: -1 }] } }),
  ).toEqual(plain);
  expect(await costsOf({ ...reckless, deferral: undefined })).not.toEqual(plain);
});

test('evaluate defers as a rollout does', async () => {
  const [module] = context.modules;
  const costs: number[] = [];
  for (const policy of [alwaysDeferring, { ...eager, deferral: undefined }]) {
    const folder = await saved(policy);
    costs.push(await costOf(module, policy));
    const { modules } = JSON.parse(
      await whittleOk(['evaluate', '--policy', folder, '--corpus', corpus, '--jobs', '1', '--json']),
    );
    expect(modules.find(({ name }) => name === module.name).policy).toBe(costs.at(-1));
  }
  expect(new Set(costs).size).toBe(2);
});

test('the launcher defers too', async () => {
  const shop = workshop();
  await shop.plain('-Oz -c shrinks.c -o plain.o');
  await shop.cc(await saved(alwaysDeferring), '-Oz -c shrinks.c -o deferred.o');
  await shop.cc(await saved({ ...eager, deferral: undefined }), '-Oz -c shrinks.c -o inlined.o');
  expect(shop.bytes('deferred.o')).toEqual(shop.bytes('plain.o'));
  expect(shop.text('inlined.o')).toBeLessThan(shop.text('plain.o'));
});

function expectWider({ deferral: last }: Policy, { deferral: first }: Policy) {
  expect(last!.rule).toEqual(first!.rule);
  expect(last!.ranges).not.toEqual(first!.ranges);
  expect(
    last!.ranges.every(({ low, high }, index) => low <= first!.ranges[index].low && high >= first!.ranges[index].high),
  ).toBe(true);
}

test.each(['es', 'ppo'] as const)('%s widens the ranges as it meets larger modules', async (learner) => {
  const settings = {
    learner,
    steps: 2,
    validationShare: 0,
    hiddenUnits: undefined,
    initialPolicy: await saved(warmStart),
  };
  const trial = new Trial(tinyConfig(corpus, settings));
  await trial.finish();
  expect((await loadPolicy(trial.run.checkpoint(0))).deferral).toEqual(warmStart.deferral);
  expectWider(await loadPolicy(trial.run.checkpoint(2)), warmStart);
});

test('a fit of credit widens the ranges around the calls that it measured', async () => {
  const { policy, state } = await flips.step(warmStart, flips.initialState(warmStart), context);
  expectWider(state.refused ?? policy, warmStart);
});

test('a stored policy without a deferral decides as the model that was stored with it, however large the call', async () => {
  const policy = await loadPolicy(STORED);
  const { trajectory } = (await context.rollout(context.modules[3], { kind: 'greedy', policy }))!.rollout;
  const columns = policy.features.map(({ name }) => trajectory.features.findIndex((feature) => feature.name === name));
  const calls = [...trajectory.actions.keys()].flatMap((index) =>
    [1, 1000].map((times) => Float32Array.from(columns, (column) => times * observationAt(trajectory, index)[column])),
  );
  const model = await loadTflite(readFileSync(path.join(STORED, 'model.tflite')));
  const stored: number[] = [];
  for (const call of calls) stored.push(Number((await model.run(call))[0].readBigInt64LE()));
  expect(decisionsOf(policy, calls)).toEqual(stored);
  expect(new Set(stored)).toEqual(new Set([0, 1]));
});

test('only a policy that defers is written as version 2, which readers of version 1 refuse', async () => {
  const versionOf = async (policy: Policy) =>
    JSON.parse(readFileSync(path.join(await saved(policy), 'policy.json'), 'utf8')).version;
  expect([await versionOf(await loadPolicy(STORED)), await versionOf(eager)]).toEqual([1, 2]);
});

test.each([
  [{ version: 4 }, /newer Whittle/],
  [{ deferral: { ...eager.deferral, rule: { feature: 2, atMost: 0 } } }, /deferral does not fit/],
  [{ deferral: { ...eager.deferral, ranges: [{ feature: 2, low: 0, high: 1 }] } }, /deferral does not fit/],
])('a policy file with %j is refused', async (change, message) => {
  const folder = await saved(eager);
  const file = path.join(folder, 'policy.json');
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...change }));
  await expect(loadPolicy(folder)).rejects.toThrow(message);
});
