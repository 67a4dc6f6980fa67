import { existsSync, writeFileSync } from 'node:fs';
import { appendFile, cp, readFile, truncate } from 'node:fs/promises';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { processesNaming } from '../../../electron/rollouts/reaper';
import { RunFolder } from '../../../electron/training/folder/run-folder';
import { whittle } from '../../support/cli';
import { advised, faultyClang } from '../../support/faulty-clang';
import { tempFolder } from '../../support/temp';
import { tinyCorpus } from '../../support/tiny-corpus';
import { nextStep, tinyConfig, Trial } from '../../support/trials';

const IN_TIME = { timeout: 60_000, interval: 25 };
const clang = await faultyClang();
const config = tinyConfig(await tinyCorpus(), { learner: 'ppo', cache: false, steps: 2 });
const calm = new Trial(config);
await calm.finish();
const expected = await calm.essence();

/** Holds up the first compile after the warm start, and shows that it has by the file `held`. */
async function heldInStepOne(trial: Trial) {
  const held = path.join(tempFolder(), 'held');
  clang.inject(
    advised(),
    `if [ -e '${trial.run.file('state.json')}' ] && [ ! -e '${held}' ]
    then echo $$ > '${held}'; sleep 100; fi`,
  );
  const training = trial.train('--clang', clang.path);
  onTestFinished(() => void training.kill('SIGKILL'));
  const pid = () => readFile(held, 'utf8').then(Number, () => 0);
  await expect.poll(pid, IN_TIME).toBeGreaterThan(0);
  return { training, clangPid: await pid() };
}

test('kill -9 in mid-compile leaves no compiler, and a second writer is refused only while the first lives', async () => {
  const trial = new Trial(config);
  const { training } = await heldInStepOne(trial);
  expect(processesNaming(`${trial.env.TMPDIR}/whittle-`).length).toBeGreaterThan(1);
  expect((await trial.train()).stderr).toContain(`Another process (${training.pid}) is training`);
  expect((await trial.run.status()).state).toBe('running');

  const copy = path.join(tempFolder(), 'copy');
  await cp(trial.run.root, copy, { recursive: true, filter: (file) => !file.endsWith('.draft') });
  expect((await new RunFolder(copy).status()).state).toBe('interrupted');

  await trial.run.request('pause');
  training.kill('SIGKILL');
  await training;
  expect(await trial.leftovers()).toEqual([]);
  await trial.finish();
  expect(await trial.essence()).toEqual(expected);
});

test('Ctrl-C pauses in mid-step, and the run goes on to the same weights', async () => {
  const trial = new Trial(config);
  const { training, clangPid } = await heldInStepOne(trial);
  // A terminal signals its whole process group, so clang must lead one of its own.
  expect(process.kill(-clangPid, 0)).toBe(true);
  training.kill('SIGINT');
  expect(await training).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('whittle train --resume') });
  expect(await trial.run.status()).toMatchObject({ state: 'paused', step: 0 });
  expect(await trial.leftovers()).toEqual([]);
  await trial.finish();
  expect(await trial.essence()).toEqual(expected);
});

test('"whittle pause" and "whittle stop" reach a run in another process, and stop also finishes a paused one', async () => {
  const trial = new Trial({ ...config, steps: 100_000 });
  const { training } = await heldInStepOne(trial);
  expect((await whittle(['pause', trial.run.root])).stderr).toContain('Paused');
  expect((await training).exitCode).toBe(0);
  expect((await whittle(['pause', trial.run.root])).stderr).toContain('is not training');
  expect((await whittle(['stop', trial.run.root])).stdout).toContain('The best checkpoint is step 0');

  const extended = trial.train();
  await nextStep(extended);
  expect(await trial.run.result()).toBeUndefined();
  const stopped = await whittle(['stop', trial.run.root]);
  expect(stopped.stdout).toContain('The best checkpoint is step');
  expect(await extended).toMatchObject({ exitCode: 0, stdout: stopped.stdout });
  const { state, step } = await trial.run.status();
  expect([state, step]).toEqual(['finished', (await trial.run.metrics()).length - 1]);
});

test('a worker thread that dies in mid-compile costs nothing, and its compiler ends with it', async () => {
  const trial = new Trial(config);
  const [trigger, preload] = ['die', 'preload.cjs'].map((name) => path.join(clang.folder, name));
  writeFileSync(
    preload,
    `if (!require('node:worker_threads').isMainThread) setInterval(() => {
    try { require('node:fs').unlinkSync(${JSON.stringify(trigger)}); } catch { return; }
    throw new Error('injected');
  }, 20);`,
  );
  trial.env.NODE_OPTIONS = `--require ${preload}`;
  const { training } = await heldInStepOne(trial);
  writeFileSync(trigger, '');
  expect((await training).exitCode).toBe(0);
  expect(existsSync(trigger)).toBe(false);
  expect(await trial.leftovers()).toEqual([]);
  expect(await trial.essence()).toEqual(expected);
});

test('a compiler that is killed from outside is run again, and the weights do not change', async () => {
  const trial = new Trial(config);
  const { training, clangPid } = await heldInStepOne(trial);
  process.kill(clangPid, 'SIGTERM');
  expect((await training).exitCode).toBe(0);
  expect(await trial.run.failures()).toEqual([]);
  expect(await trial.essence()).toEqual(expected);
});

test('torn last lines are repaired, with a notice, and a damaged earlier line is named', async () => {
  const trial = new Trial(config);
  await cp(calm.run.root, trial.run.root, { recursive: true });
  const file = trial.run.file('metrics.jsonl');
  const whole = await readFile(file, 'utf8');
  await truncate(file, whole.length - 40);
  await appendFile(trial.run.file('failures.jsonl'), '{"corpus":0,"na');
  expect((await trial.run.metrics()).map(({ step }) => step)).toEqual([0, 1]);
  expect((await trial.finish()).stderr).toContain('was torn. Step 2 has been restored');
  expect(await readFile(file, 'utf8')).toBe(whole);
  expect(await trial.essence()).toEqual(expected);

  writeFileSync(file, `\0\0${whole}`);
  await expect(trial.run.metrics()).rejects.toThrow(`Line 1 of ${file} is damaged`);
});
