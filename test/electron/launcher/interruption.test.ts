import { readdirSync } from 'node:fs';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { whittle } from '../../support/cli';
import { tempFolder } from '../../support/temp';
import { always, clang, workshop } from './workshop';

// So many questions that the compile is still asking when the signal comes.
const calls = Array.from(
  { length: 20_000 },
  (_, i) => `static int f${i}(int x) { return x + ${i}; } int g${i}(int x) { return f${i}(x); }`,
);
const { cwd } = workshop({ 'busy.c': calls.join('\n') });

/** Starts a compile of two sources, for which the driver starts processes of its own, and waits for the first of them. */
async function startBusyCompile() {
  const scratch = tempFolder();
  const launcher = whittle(['cc', '--policy', always, '--', clang, '-Oz', '-c', 'busy.c', 'grows.c'], {
    cwd,
    env: { TMPDIR: scratch },
  });
  const processes = async () =>
    (await execa('ps', ['-Aww', '-o', 'pid=,args='])).stdout.split('\n').filter((line) => line.includes(scratch));
  onTestFinished(async () => {
    for (const line of await processes()) process.kill(parseInt(line), 'SIGKILL');
  });
  await expect.poll(async () => (await processes()).join(), { timeout: 30_000 }).toContain('-cc1');
  const expectNothingLeft = async () => {
    await expect.poll(processes, { timeout: 15_000 }).toEqual([]);
    await expect.poll(() => readdirSync(scratch), { timeout: 15_000 }).toEqual([]);
  };
  return { launcher, processes, expectNothingLeft };
}

describe('no clang and no scratch folder is left', () => {
  test.each(['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'] as const)('when the launcher gets %s', async (signal) => {
    const { launcher, expectNothingLeft } = await startBusyCompile();
    process.kill(launcher.pid!, signal);
    await expectNothingLeft();
    expect((await launcher).signal).toBe(signal);
  });

  test('when the driver is killed, whose signal the launcher then ends by', async () => {
    const { launcher, processes, expectNothingLeft } = await startBusyCompile();
    process.kill(parseInt((await processes()).find((line) => !line.includes('-cc1'))!), 'SIGKILL');
    await expectNothingLeft();
    expect((await launcher).signal).toBe('SIGKILL');
  });
});
