// What the user chose is applied or refused, and never dropped.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { chooseCorpora } from '../../../electron/cli/commands/corpus-choices';
import { saving } from '../../../electron/cli/commands/reports';
import { writeJson } from '../../../electron/files';
import { savePolicy } from '../../../electron/policy/policy-file';
import { whittle, whittleOk } from '../../support/cli';
import { tempFolder } from '../../support/temp';
import { tinyCorpus } from '../../support/tiny-corpus';
import { tinyConfig, Trial } from '../../support/trials';
import { constantPolicy } from '../policy/constant-policy';

const corpus = await tinyCorpus();
const [always, never] = [tempFolder(), tempFolder()];
await Promise.all([savePolicy(always, constantPolicy(true)), savePolicy(never, constantPolicy(false))]);

test('a loss is called larger', () => {
  expect([0.04, -0.04, -1e-9].map(saving)).toEqual(['4.00% saved', '4.00% larger', '0.00% saved']);
});

test('evaluate takes every --corpus, --policy and --subset', async () => {
  const [second, lists] = [tempFolder(), ['a.o', 'c.o'].map((name) => [path.join(tempFolder(), 'list.txt'), name])];
  cpSync(corpus, second, { recursive: true });
  for (const [file, name] of lists) writeFileSync(file, name);
  const flags = [
    '--policy',
    always,
    '--policy',
    never,
    '--corpus',
    corpus,
    '--corpus',
    second,
    ...lists.flatMap(([file]) => ['--subset', file]),
  ];
  const evaluations = JSON.parse(await whittleOk(['evaluate', ...flags, '--json']));
  expect(evaluations.map(({ policy, modules }) => [policy, modules.map((row) => `${row.corpus} ${row.name}`)])).toEqual(
    [always, never].map((policy) => [policy, ['0 a.o', '0 c.o', '1 a.o', '1 c.o']]),
  );
  expect(evaluations[0].total.policy).not.toBe(evaluations[1].total.policy);
});

test("a --corpus that takes the place of a config's keeps its subset and flag rules", () => {
  const configured = [
    { path: '/old/x', subset: ['a.o'] },
    { path: '/old/y', subset: ['b.o'] },
  ];
  expect(chooseCorpora(['/new/y', '/new/z'], configured)).toEqual([
    { path: '/new/y', subset: ['b.o'] },
    { path: '/new/z', subset: ['a.o'] },
  ]);
  expect(chooseCorpora(['/old/y'], configured)).toEqual([configured[1]]);
  expect(chooseCorpora(['/old/x', '/old/y', '/more'], configured).at(-1)).toEqual({ path: '/more' });
  expect(() => chooseCorpora(['/new/z'], configured)).toThrow(/unclear whether \/new\/z takes its place/);
});

test('hidden units that an initial policy does not have are refused', async () => {
  const trial = new Trial(tinyConfig(corpus, { initialPolicy: always, hiddenUnits: [8] }));
  expect(await trial.train()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('asks for [8], but the initial policy has []'),
  });
});

test('a resume heeds --no-cache, reads a relative path from the run, and a stop puts its validation into the history', async () => {
  const settings = { learner: 'es', steps: 3, es: { directions: 1, validateEvery: 5 } } as const;
  await new Trial(tinyConfig(corpus, settings)).finish();
  const trial = new Trial(tinyConfig(corpus, { ...settings, steps: 1 }));
  await trial.finish();
  const { run } = trial;
  await writeJson(run.file('config.json'), {
    ...(await run.config()),
    corpora: [{ path: path.relative(run.root, corpus) }],
  });
  await trial.finish('--steps', '3', '--no-cache');
  const metrics = await run.metrics();
  expect(metrics[3].cache_hits).toBe(metrics[1].cache_hits);

  // As a run that was paused between two validations.
  const unvalidated = (line: object) =>
    Object.fromEntries(Object.entries(line).filter(([name]) => !name.startsWith('validation')));
  const state = JSON.parse(readFileSync(run.file('state.json'), 'utf8'));
  await writeJson(run.file('state.json'), { ...state, isCheckpoint: false, metrics: unvalidated(state.metrics) });
  writeFileSync(
    run.file('metrics.jsonl'),
    [...metrics.slice(0, 3), unvalidated(metrics[3])].map((line) => `${JSON.stringify(line)}\n`).join(''),
  );
  await run.writeStatus({ ...(await run.status()), state: 'paused' });
  expect((await whittle(['stop', run.root])).exitCode).toBe(0);
  expect(await run.metrics()).toEqual(metrics);
});
