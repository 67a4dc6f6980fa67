import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { previewExport } from '../../../electron/export/export-preview';
import { addPolicy, forgetPolicy, listPolicies } from '../../../electron/library/policy-library';
import { loadPolicy } from '../../../electron/policy/policy-file';
import { RunFolder } from '../../../electron/training/folder/run-folder';
import { modelCardSchema } from '../../../shared/model-card';
import type { RunResult } from '../../../shared/run-records';
import { whittle, whittleOk } from '../../support/cli';
import { smallCorpus } from '../../support/corpora';
import { tempFolder } from '../../support/temp';
import { tinyCorpus } from '../../support/tiny-corpus';
import { tinyConfig, Trial } from '../../support/trials';

const run = new RunFolder(path.join(tempFolder(), 'première course'));
const best = path.join(tempFolder(), 'best');
const readCard = (folder: string) =>
  modelCardSchema.parse(JSON.parse(readFileSync(path.join(folder, 'model_card.json'), 'utf8')));
const failure = (message: RegExp) => ({ exitCode: 1, stderr: expect.stringMatching(message) });
const WHOLE = { failed: 0, leftOut: 0, unsampled: 0 };
let result: RunResult;
let report: string;

beforeAll(async () => {
  await whittleOk(['train', '--corpus', await smallCorpus(), '--out', run.root, '--steps', '1', '--jobs', '1']);
  result = (await run.result())!;
  report = await whittleOk(['export', run.root, '--out', best]);
});

function copyOfRun(): RunFolder {
  const copy = new RunFolder(path.join(tempFolder(), path.basename(run.root)));
  cpSync(run.root, copy.root, { recursive: true });
  return copy;
}

test('the best checkpoint is exported, in every form', async () => {
  expect(readdirSync(best).sort()).toEqual([
    'InlinerSizeModel.cpp',
    'InlinerSizeModel.h',
    'ancestry.json',
    'model.tflite',
    'model_card.json',
    'output_spec.json',
    'policy.json',
  ]);
  expect(await loadPolicy(best)).toEqual(await loadPolicy(run.checkpoint(result.step)));
  expect(report).toContain(`Exported step ${result.step} of première course`);
  const whole = `${Math.abs(100 * result.corpora[0].linked.reward).toFixed(2)}%`;
  expect(report.split('\n').find((line) => line.includes('all splits together'))).toContain(`linked ${whole}`);
});

test('its card has the figures that evaluating the export gives', async () => {
  const evaluation = JSON.parse(
    await whittleOk(['evaluate', '--policy', best, '--corpus', await smallCorpus(), '--json']),
  );
  const { corpora, splits, worst, features, compiler } = readCard(best);
  expect(corpora).toEqual([
    {
      name: 'small',
      modules: { train: 6, validation: 2, test: 2 },
      savings: { ...WHOLE, modules: 10, objects: evaluation.total.reward, linked: evaluation.linked.reward },
    },
  ]);
  expect(splits.test).toEqual({
    ...WHOLE,
    modules: 2,
    objects: result.splits.test!.total.reward,
    linked: result.splits.test!.linked.reward,
  });
  expect(worst!.reward).toBe(Math.min(...evaluation.modules.map(({ reward }) => reward)));
  expect(features).toContain('callee_users');
  expect(compiler.version).toMatch(/\d+\.\d+/);
});

test('another checkpoint replaces an earlier export, and claims only its own validation figures', async () => {
  const out = path.join(tempFolder(), 'policy');
  cpSync(best, out, { recursive: true });
  writeFileSync(path.join(out, 'notes.txt'), 'mine');
  const step = 1 - result.step;
  expect(await whittleOk(['export', run.root, '--out', out, '--step', String(step)])).toContain('No test figure');

  const { validation_total, validation_linked } = (await run.metrics())[step];
  const card = readCard(out);
  expect(card.splits).toEqual({
    validation: { ...WHOLE, modules: 2, objects: validation_total, linked: validation_linked },
  });
  expect(card.corpora[0].savings).toBeUndefined();
  expect(card.worst!.split).toBe('validation');
  expect(await loadPolicy(out)).toEqual(await loadPolicy(run.checkpoint(step)));
  expect(readFileSync(path.join(out, 'notes.txt'), 'utf8')).toBe('mine');
});

test("another run's export is replaced only when that is asked for", async () => {
  const out = tempFolder();
  cpSync(path.resolve('test/fixtures/policies/v1-inlining'), out, { recursive: true });
  const theirs = await loadPolicy(out);
  expect(await whittle(['export', run.root, '--out', out])).toMatchObject(failure(/another run, credit.*--replace/));
  expect(await loadPolicy(out)).toEqual(theirs);
  await whittleOk(['export', run.root, '--out', out, '--replace']);
  expect(await loadPolicy(out)).toEqual(await loadPolicy(best));
});

test('a run that has no result yet gives its best checkpoint so far', async () => {
  const unfinished = copyOfRun();
  rmSync(unfinished.file('result.json'));
  await unfinished.writeStatus({ ...(await run.status()), state: 'running', pid: process.pid, bestStep: 1 });
  const out = tempFolder();
  await whittleOk(['export', unfinished.root, '--out', out]);
  expect(readCard(out).run.step).toBe(1);
  expect(Object.keys(readCard(out).splits)).toEqual(['validation']);

  rmSync(unfinished.file('checkpoints'), { recursive: true });
  expect(await whittle(['export', unfinished.root, '--out', out])).toMatchObject(failure(/no checkpoint yet/));
});

test('a folder that is not an export is left as it was', async () => {
  const foreign = tempFolder();
  writeFileSync(path.join(foreign, 'model.tflite'), 'from another tool');
  for (const out of [foreign, run.root, run.checkpoint(0)]) {
    const before = readdirSync(out);
    expect(await whittle(['export', run.root, '--out', out])).toMatchObject(
      failure(/not a policy exported by Whittle/),
    );
    expect(readdirSync(out)).toEqual(before);
  }
  expect(await whittle(['export', run.root, '--out', path.join(foreign, 'model.tflite')])).toMatchObject(
    failure(/is a file/),
  );
  expect(readFileSync(path.join(foreign, 'model.tflite'), 'utf8')).toBe('from another tool');
});

test('a wrong step or run is explained', async () => {
  const out = tempFolder();
  expect(await whittle(['export', run.root, '--out', out, '--step', '7'])).toMatchObject(
    failure(/Step 7 has no checkpoint.* 0, 1\./),
  );
  expect(await whittle(['export', best, '--out', out])).toMatchObject(failure(/is not a run/));
  expect(readdirSync(out)).toEqual([]);
});

test("the suggested folder is never one that holds another run's policy", async () => {
  const { suggestedPath } = (await previewExport(run, 0))!;
  await whittleOk(['export', run.root, '--out', suggestedPath, '--step', '0']);
  expect((await previewExport(run, 0))!.suggestedPath).toBe(suggestedPath);

  const namesake = copyOfRun();
  const file = path.join(namesake.checkpoint(0), 'policy.json');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/"mean":[^,]+/, '"mean":123'));
  expect((await previewExport(namesake, 0))!.suggestedPath).toBe(`${suggestedPath}-2`);
});

describe('the list of policies', () => {
  const find = async (folder: string) => (await listPolicies()).find((policy) => policy.path === folder);

  test('has what the command exported', async () => {
    expect(await find(best)).toMatchObject({ origin: 'exported', card: readCard(best) });
  });

  test('takes a folder by one of its files, shows when it has gone, and forgets without deleting', async () => {
    const folder = path.join(tempFolder(), 'gift');
    cpSync(best, folder, { recursive: true });
    await addPolicy(path.join(folder, 'model.tflite'), 'imported');
    await forgetPolicy(folder);
    expect(await find(folder)).toBeUndefined();
    await addPolicy(folder, 'imported');
    renameSync(folder, `${folder}-moved`);
    expect((await find(folder))!.fault).toMatch(/is gone/);
  });

  test('says what a folder is when it is no policy of Whittle', async () => {
    const foreign = path.join(tempFolder(), 'foreign');
    await expect(addPolicy(foreign, 'imported')).rejects.toThrow(/does not exist/);
    mkdirSync(foreign);
    await expect(addPolicy(foreign, 'imported')).rejects.toThrow(/is not a policy/);
    cpSync(path.join(best, 'model.tflite'), path.join(foreign, 'model.tflite'));
    await expect(addPolicy(foreign, 'imported')).rejects.toThrow(/has no output_spec\.json/);
    await expect(addPolicy(run.root, 'imported')).rejects.toThrow(/is a run/);
    expect(await find(foreign)).toBeUndefined();
  });
});

test('a fork records the measure of its own run, in every checkpoint and export', async () => {
  const fork = new Trial(
    tinyConfig(await tinyCorpus(), { initialPolicy: best, hiddenUnits: undefined, objective: 'object', steps: 1 }),
  );
  await fork.finish();
  const out = tempFolder();
  await whittleOk(['export', fork.run.root, '--out', out]);
  const folders = [best, fork.run.checkpoint(0), fork.run.checkpoint(1), out];
  expect(await Promise.all(folders.map(async (folder) => (await loadPolicy(folder)).measure))).toEqual([
    'linked',
    'object',
    'object',
    'object',
  ]);
});

test('a run whose checkpoints lack the measure exports with it, and still knows that export as its own', async () => {
  const stored = new RunFolder(tempFolder());
  cpSync(path.resolve('test/fixtures/runs/v1-credit'), stored.root, { recursive: true });
  writeFileSync(stored.file('config.json'), JSON.stringify({ ...(await stored.config()), objective: 'object' }));
  const { suggestedPath } = (await previewExport(stored))!;
  await whittleOk(['export', stored.root, '--out', suggestedPath]);
  expect((await loadPolicy(suggestedPath)).measure).toBe('object');
  expect((await previewExport(stored))!.suggestedPath).toBe(suggestedPath);
  await whittleOk(['export', stored.root, '--out', suggestedPath]);
});
