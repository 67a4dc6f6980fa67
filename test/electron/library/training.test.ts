import { existsSync } from 'node:fs';
import { chmod, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { readDetail } from '../../../electron/library/detail';
import { openRun } from '../../../electron/library/registry';
import { runConfigSchema } from '../../../electron/training/folder/config-schema';
import { RunFolder } from '../../../electron/training/folder/run-folder';
import { type RunConfigInput } from '../../../shared/run-config';
import { shellQuote } from '../../../shared/shell-quote';
import { CLI, whittle } from '../../support/cli';
import { SMALL_MODULES, smallCorpus } from '../../support/corpora';
import { tempFolder } from '../../support/temp';
import { newHome, openLibrary } from './fixtures';

const corpora = [{ path: await smallCorpus(), subset: SMALL_MODULES.slice(5, 8) }];
const IN_TIME = { timeout: 90_000, interval: 50 };

function quick(settings: Partial<RunConfigInput> = {}) {
  return runConfigSchema.parse({
    corpora,
    learner: 'ppo',
    hiddenUnits: [4],
    ppo: { modulesPerStep: 1 },
    jobs: 1,
    steps: 1,
    ...settings,
  });
}

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function policyText(run: RunFolder, step: number) {
  return readFile(path.join(run.checkpoint(step), 'policy.json'), 'utf8');
}

beforeEach(() => void newHome());

test('a run is paused by quitting, resumed, stopped, reproduced by its command, and outlived by its fork', async () => {
  const first = openLibrary();
  const id = await first.library.launch({ name: "Tom's run", config: quick({ steps: undefined, minutes: 10 }) });
  await expect.poll(() => first.told.get(id)?.status.step, IN_TIME).toBeGreaterThan(0);
  await expect(first.library.remove([id])).rejects.toThrow('still training');
  const pid = first.told.get(id)!.status.pid!;
  await first.library.close();
  expect(isAlive(pid)).toBe(false);

  const { library, told } = openLibrary();
  const [{ status: paused }] = (await library.list()).runs;
  expect(paused.state).toBe('paused');
  await library.resume(id);
  await expect.poll(() => told.get(id)?.status.step, IN_TIME).toBeGreaterThan(paused.step);
  await library.stop(id);
  await expect.poll(() => told.get(id), IN_TIME).toMatchObject({ status: { state: 'finished' }, best: {}, test: {} });

  const run = await openRun(id);
  const { step } = await run.status();
  const bin = tempFolder();
  await writeFile(path.join(bin, 'whittle'), `#!/bin/sh\nexec ${shellQuote([process.execPath, CLI])} "$@"\n`);
  await chmod(path.join(bin, 'whittle'), 0o755);
  await execa('sh', ['-c', (await readDetail(run)).command], { cwd: bin, env: { PATH: `${bin}:${process.env.PATH}` } });
  const again = new RunFolder(path.join(bin, `${path.basename(run.root)}-again`));
  const lastPolicy = await policyText(run, step);
  expect(await policyText(again, step)).toBe(lastPolicy);
  expect(lastPolicy).not.toBe(await policyText(run, 0));

  await expect(library.resume(id)).rejects.toThrow('has finished');
  const fork = await library.launch({ name: 'fork', config: quick({ initialPolicy: run.checkpoint(step) }) });
  await library.remove([id]);
  expect(existsSync(run.root)).toBe(false);
  await expect.poll(() => told.get(fork)?.status.state, IN_TIME).toBe('finished');
  expect(await policyText(await openRun(fork), 0)).toBe(lastPolicy);
});

test('a run from the command line appears live, holds back the queue, and is paused and stopped from the library', async () => {
  const { library, told } = openLibrary(1);
  const config = path.join(tempFolder(), 'config.json');
  await writeFile(config, JSON.stringify(quick({ steps: 100_000 })));
  const training = whittle(['train', '--config', config, '--out', path.join(tempFolder(), 'from cli')]);
  onTestFinished(() => void training.kill());
  await expect.poll(() => [...told.values()][0]?.last.step, IN_TIME).toBeGreaterThan(0);
  const [{ id, name }] = told.values();
  expect(name).toBe('from cli');

  const [waiting] = await library.enqueue('later', [{ name: 'later', config: quick() }]);
  expect(told.get(waiting)?.status).toMatchObject({ state: 'queued', activity: 'Waiting to start' });
  await library.pause(waiting);
  await library.pause(id);
  expect(await training).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('Paused') });
  await library.stop(id);
  await expect.poll(() => told.get(id)?.status.state, IN_TIME).toBe('finished');
  expect(told.get(waiting)?.status).toMatchObject({ state: 'paused', step: -1 });
});

test('a sweep keeps within the cores, survives a restart and a failed run, and says once that it has ended', async () => {
  const first = openLibrary(1);
  const configs = [quick(), quick({ corpora: [{ path: tempFolder() }] }), quick({ seed: 1 })];
  const ids = await first.library.enqueue(
    'seeds',
    configs.map((config, index) => ({ name: `run ${index}`, config })),
  );
  await expect.poll(() => first.told.get(ids[0])?.status.state, IN_TIME).toBe('running');
  await first.library.close();
  expect(ids.map((id) => first.told.get(id)?.status.state)).toEqual(['queued', 'queued', 'queued']);

  const { told, history, sweepEnds } = openLibrary(1);
  await expect.poll(() => sweepEnds, IN_TIME).toMatchObject([{ name: 'seeds', finished: 2, failed: 1 }]);
  expect(first.sweepEnds).toEqual([]);
  expect(told.get(ids[1])?.status.error).toContain('is gone');
  const atOnce = [...first.history, ...history].map(
    (runs) => runs.filter((run) => run.status.state === 'running').length,
  );
  expect(Math.max(...atOnce)).toBe(1);
});

test('a process that dies before it writes a status fails its run with its stderr', async () => {
  vi.stubEnv('NODE_OPTIONS', '--require ./no-such-module');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { library, told } = openLibrary();
  const id = await library.launch({ name: 'doomed', config: quick() });
  await expect
    .poll(() => told.get(id)?.status, IN_TIME)
    .toMatchObject({
      state: 'failed',
      error: expect.stringMatching(/exited with code 1[^]*no-such-module/),
    });
});
