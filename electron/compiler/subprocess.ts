import { existsSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { UserError } from '../../shared/errors';

export interface ProcessOptions {
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
  timeoutSeconds?: number;
  memoryLimitMb?: number;
  /** Keeps a terminal's Ctrl-C from the program, and ends whatever it started along with it. */
  ownGroup?: boolean;
  signal?: AbortSignal;
  /** Hands the host's stdin, stdout and stderr to the program. */
  inheritStdio?: boolean;
  onSpawn?: (pid: number) => void;
}

export interface ProcessOutcome {
  stdout: string;
  stderr: string;
  exitCode: number | undefined;
  signal: string | undefined;
  /** Why the program failed, such as "timed out after 60 s". Absent on success. */
  failure: string | undefined;
}

const PRLIMIT = ['/usr/bin/prlimit', '/bin/prlimit'].find((file) => existsSync(file));

/** The words that go before a command to cap its memory. Only Linux enforces such a cap. */
export function memoryLimiter(megabytes: number | undefined): string[] {
  return PRLIMIT && megabytes ? [PRLIMIT, `--data=${megabytes * 2 ** 20}`] : [];
}

/** Kills a process that leads a group, and the rest of that group. Either may have gone already. */
export function killGroup(pid: number): void {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // Nothing was left.
  }
}

/** The one place that starts programs and kills them: argument arrays, never a shell. */
export async function attempt(program: string, args: readonly string[], options: ProcessOptions = {}): Promise<ProcessOutcome> {
  const { cwd, env, input, timeoutSeconds, memoryLimitMb, ownGroup, signal, inheritStdio, onSpawn } = options;
  const [first, ...rest] = [...memoryLimiter(memoryLimitMb), program, ...args];
  const child = execa(first, rest, {
    cwd, env, input,
    detached: ownGroup,
    stdio: inheritStdio ? 'inherit' : [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    timeout: timeoutSeconds && Math.ceil(timeoutSeconds * 1000),
    cancelSignal: signal,
    killSignal: 'SIGKILL',
    reject: false,
  });
  const { pid } = child;
  if (pid !== undefined && ownGroup) child.once('exit', () => killGroup(pid));
  if (pid !== undefined) onSpawn?.(pid);
  const result = await child;

  let failure: string | undefined;
  if (result.timedOut) failure = `timed out after ${timeoutSeconds} s`;
  else if (result.isCanceled) failure = 'was cancelled';
  else if (result.signal) failure = `was killed by ${result.signal}`;
  else if (result.exitCode) failure = `exited with code ${result.exitCode}`;
  else if (result.failed) failure = `could not run (${result.code ?? result.shortMessage})`;
  return { stdout: result.stdout ?? '', stderr: result.stderr ?? '', exitCode: result.exitCode, signal: result.signal, failure };
}

/** The program's stdout, or a `UserError` with its stderr. */
export async function run(program: string, args: readonly string[], options: ProcessOptions = {}): Promise<string> {
  const { stdout, stderr, failure } = await attempt(program, args, options);
  options.signal?.throwIfAborted();
  if (failure) throw new UserError(`${path.basename(program)} ${failure}.\n${stderr}`.trim());
  return stdout;
}

/** Starts a Node script that outlives this process, with a stdin that closes when this process ends. Returns a way to kill it. */
export function startCompanion(script: string, args: readonly string[]): () => void {
  const child = execa(process.execPath, [script, ...args], {
    env: { ELECTRON_RUN_AS_NODE: '1' }, stdio: ['pipe', 'ignore', 'ignore'], detached: true, reject: false,
  });
  return () => void child.kill('SIGKILL');
}
