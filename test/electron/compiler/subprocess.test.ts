import { describe, expect, test } from 'vitest';
import { attempt, type ProcessOptions } from '../../../electron/compiler/subprocess';

const FOREVER = 'setInterval(() => {}, 1000)';
const node = (script: string, options: ProcessOptions) => attempt(process.execPath, ['-e', script], options);

describe.each([true, false])('with ownGroup %s', (ownGroup) => {
  test('input and environment go in, and both streams come out as text', async () => {
    const script = 'process.stdin.pipe(process.stdout); console.error(process.env.WORD, Boolean(process.env.PATH))';
    const input = 'é'.repeat(100_000);
    expect(await node(script, { ownGroup, input, env: { WORD: 'café' } })).toEqual({
      stdout: input,
      stderr: 'café true',
      exitCode: 0,
      signal: undefined,
      failure: undefined,
    });
  });

  test('each way to fail is named', async () => {
    const outcomes = await Promise.all([
      node('process.exit(3)', { ownGroup, input: 'x'.repeat(1 << 20) }),
      node('process.kill(process.pid, "SIGTERM")', { ownGroup }),
      node(FOREVER, { ownGroup, timeoutSeconds: 0.2 }),
      node(FOREVER, { ownGroup, signal: AbortSignal.timeout(100) }),
      node(FOREVER, { ownGroup, signal: AbortSignal.abort() }),
      attempt('no-such-program', [], { ownGroup }),
      attempt(`${process.execPath}/below-a-file`, [], { ownGroup }),
    ]);
    expect(outcomes.map(({ failure }) => failure)).toEqual([
      'exited with code 3',
      'was killed by SIGTERM',
      'timed out after 0.2 s',
      'was cancelled',
      'was cancelled',
      'could not run (ENOENT)',
      'could not run (ENOTDIR)',
    ]);
  });
});

test('a group ends with its leader, or at the time limit if a process has left it', async () => {
  const start = (detached: boolean) =>
    `const child = child_process.spawn('sleep', ['600'], { stdio: 'inherit', detached: ${detached} }); child.unref(); console.log(child.pid)`;
  expect((await node(start(false), { ownGroup: true })).failure).toBeUndefined();
  const { stdout, failure } = await node(start(true), { ownGroup: true, timeoutSeconds: 3 });
  process.kill(Number(stdout) || NaN);
  expect(failure).toBe('timed out after 3 s');
});

test('a program that floods its output is stopped', async () => {
  expect((await attempt('yes', [], { ownGroup: true })).failure).toBe('wrote more than 100 MB');
});
