import { readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { findCompiler, findTool } from '../../../electron/compiler/toolchain';
import { writeJson } from '../../../electron/files';
import { compareModule, comparePolicies } from '../../../electron/inspection/compare-policies';
import { featureImportance } from '../../../electron/inspection/importance';
import { inspectModule } from '../../../electron/inspection/inspect-module';
import { readHistory } from '../../../electron/inspection/module-history';
import { whatIf } from '../../../electron/inspection/what-if';
import type { Policy } from '../../../electron/policy/policy';
import { savePolicy } from '../../../electron/policy/policy-file';
import { RunFolder } from '../../../electron/training/folder/run-folder';
import { shellWords } from '../../../shared/shell-words';
import { whittleOk } from '../../support/cli';
import { tempFolder } from '../../support/temp';
import { constantPolicy } from '../policy/constant-policy';

const SOURCE = `extern "C" void note(int);
namespace shop {
static int twice(int n) { return 2 * n; }
void audit(int n) { note(n); note(n + 11); note(n * 23); note(n ^ 37); note(n - 41); note(n / 53); }
int price(int n) {
  return twice(n) + 1;
}
void close(int n) {
  audit(n);
  note(0);
}
}`;
/** The first is compiled for this machine. */
const TARGETS = {
  native: [],
  arm: ['--target=thumbv7-linux-gnueabihf'],
  mac: ['--target=arm64-apple-macos12', '-mno-outline'],
};
const NEVER = 0;
const ALWAYS = 10;
const SHORT_CALLEES = 20;

const context = { signal: new AbortController().signal, report: () => undefined };
const folder = tempFolder();
const run = new RunFolder(path.join(folder, 'run'));
let modules: Record<string, { corpus: number; name: string }>;

/** Inlines the callees that cost less than nothing. It is given `callee_users` too, but weighs it at zero. */
function byCost(): Policy {
  const policy = constantPolicy(true, 'cost_estimate');
  return {
    ...policy,
    features: [...policy.features, ...constantPolicy(true, 'callee_users').features],
    inputs: [policy.inputs[0], { ...policy.inputs[0], feature: 1 }],
    network: { sizes: [2, 1], weights: Float32Array.of(-1, 0, 0) },
  };
}

beforeAll(async () => {
  const commands = [];
  for (const [name, flags] of Object.entries(TARGETS)) {
    await writeFile(path.join(folder, `${name}.cc`), SOURCE.replaceAll('\n', '\r\n'));
    commands.push({
      directory: folder,
      file: `${name}.cc`,
      arguments: ['c++', '-Oz', '-g', ...flags, '-c', `${name}.cc`, '-o', `${name}.o`],
    });
  }
  await writeJson(path.join(folder, 'compile_commands.json'), commands);
  const [corpus, never] = ['corpus', 'never'].map((name) => path.join(folder, name));
  await whittleOk(['corpus', 'extract', path.join(folder, 'compile_commands.json'), '--out', corpus]);
  await savePolicy(never, constantPolicy(false));
  await whittleOk([
    'train',
    '--corpus',
    corpus,
    '--out',
    run.root,
    '--initial-policy',
    never,
    '--steps',
    '1',
    '--jobs',
    '1',
  ]);
  await savePolicy(run.checkpoint(ALWAYS), constantPolicy(true));
  await savePolicy(run.checkpoint(SHORT_CALLEES), byCost());
  modules = Object.fromEntries(
    (await run.setup())!.modules.map(({ corpus, name }) => [/native|arm|mac/.exec(name)![0], { corpus, name }]),
  );
});

test("a module's figures are the run's own, and its command gives the functions that llvm-nm lists", async () => {
  const result = (await run.result())!;
  const row = result.rows.find(({ name }) => name === modules.native.name)!;
  const { step, before, after, decisions, functions, command } = await inspectModule(
    run,
    { module: modules.native },
    context,
  );
  expect([step, before, after, decisions.length]).toEqual([result.step, row.baseline, row.policy, row.decisions]);

  const [clang, ...args] = shellWords(command);
  await execa(clang, args, { cwd: folder });
  const nm = await findTool(await findCompiler(), 'llvm-nm');
  const { stdout } = await execa(nm, ['--defined-only', '--print-size', '--demangle', path.join(folder, 'module.o')]);
  const listed = [...stdout.matchAll(/^\w+ (\w+) [Tt] _?(.*)/gm)].map(([, size, name]) => [name, parseInt(size, 16)]);
  expect(listed).toHaveLength(3);
  expect(Object.fromEntries(functions.filter((one) => one.before).map((one) => [one.name, one.before]))).toEqual(
    Object.fromEntries(listed),
  );
});

test('a decision has its caller, callee, source line, features, probability and the choice of the heuristic', async () => {
  const { step, decisions, functions, features, values } = await inspectModule(
    run,
    { module: modules.native, step: ALWAYS + 5 },
    context,
  );
  expect(step).toBe(ALWAYS);
  const named = decisions.map((decision, index) => ({
    ...decision,
    caller: functions[decision.caller!].name,
    callee: functions[decision.callee!].name,
    cost: Math.sign(values[index * features.length + features.indexOf('cost_estimate')]),
  }));
  const common = { action: 1, alternative: 0, probability: expect.closeTo(1 / (1 + Math.exp(-1))) };
  expect(named).toEqual([
    {
      ...common,
      caller: 'shop::price(int)',
      callee: 'shop::twice(int)',
      heuristic: 1,
      cost: -1,
      location: 'native.cc:6',
      source: 'return twice(n) + 1;',
    },
    {
      ...common,
      caller: 'shop::close(int)',
      callee: 'shop::audit(int)',
      heuristic: 0,
      cost: 1,
      location: 'native.cc:9',
      source: 'audit(n);',
    },
  ]);
});

test.each(Object.keys(TARGETS))(
  'flipping the one disagreement gives the baseline back, and the call shows in %s assembly',
  async (target) => {
    const module = modules[target];
    const { baseline } = (await run.result())!.rows.find(({ name }) => name === module.name)!;
    const { before, after, functions } = await whatIf(run, { module, step: ALWAYS, decision: 1 }, context);
    expect(after).toBe(baseline);
    expect(before).toBeGreaterThan(after);
    expect(functions.map(({ name }) => name)).toEqual(['shop::close(int)']);
    const calls = (side: 'before' | 'after', callee: string) =>
      functions[0].assembly!.filter((row) => row[side]?.includes(callee));
    expect([calls('before', 'note').length, calls('before', 'shop::audit(int)').length]).toEqual([7, 0]);
    expect(calls('after', 'shop::audit(int)').map(({ changed }) => changed)).toEqual([true]);
    expect(functions[0].assembly!.filter((row) => /\.(loc|cfi)|DEBUG/.test(row.before ?? ''))).toEqual([]);
  },
);

test('two policies are compared on every module, and function by function', async () => {
  const pair = { a: run.checkpoint(NEVER), b: run.checkpoint(SHORT_CALLEES) };
  const { rows, failures, b } = await comparePolicies(run, pair, context);
  expect([rows.length, failures, b.total.reward]).toEqual([3, [], 0]);
  for (const row of rows) expect(row.a).toBeGreaterThan(row.b);
  const { functions } = await compareModule(run, { ...pair, module: modules.native }, context);
  expect(functions.find(({ name }) => name === 'shop::twice(int)')).toMatchObject({
    before: expect.any(Number),
    after: undefined,
  });
});

test('permutation importance finds the feature that a policy weighs', async () => {
  const {
    features: [first, ...others],
  } = await featureImportance(run, SHORT_CALLEES, context);
  expect(first.name).toBe('cost_estimate');
  expect(first.mean).toBeGreaterThan(0);
  expect(others).toEqual([{ name: 'callee_users', mean: 0, low: 0, high: 0 }]);
});

test('a history has the reward of every step that compiled the module', async () => {
  const [row] = (await run.moduleTable(0)).rows;
  const later = (await run.moduleTable(1)).rows.find(({ name }) => name === row.name)!;
  expect(await readHistory(run, row, context.signal)).toEqual({
    steps: [0, 1],
    rewards: [row.reward, later.reward],
    stride: 1,
  });
});

test('what cannot be inspected gets its cause, and a cancel leaves the run as it was', async () => {
  await expect(inspectModule(run, { module: { corpus: 3, name: '../other' } }, context)).rejects.toThrow(
    'no module named ../other',
  );
  await expect(whatIf(run, { module: modules.native, decision: 2 }, context)).rejects.toThrow('has no decision 3');

  const snapshot = async () => [
    await readdir(run.root, { recursive: true }),
    await readFile(run.file('failures.jsonl'), 'utf8'),
  ];
  const before = await snapshot();
  const cancel = new AbortController();
  const report = ({ done }: { done: number }) => void (done === 1 && cancel.abort(new Error('Cancelled.')));
  await expect(whatIf(run, { module: modules.native, decision: 0 }, { signal: cancel.signal, report })).rejects.toThrow(
    'Cancelled.',
  );
  expect(await snapshot()).toEqual(before);
});
