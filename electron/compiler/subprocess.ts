import { existsSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { UserError } from '../../shared/errors';
import { type Ending, type GroupOptions, runGroup } from './process-group';

export interface ProcessOptions extends GroupOptions {
  memoryLimitMb?: number;
  /** Keeps a terminal's Ctrl-C from the program, and ends whatever it started along with it. */
  ownGroup?: boolean;
}

export interface ProcessOutcome extends Omit<Ending, 'cause'> {
  /** Why the program failed, such as "timed out after 60 s". Absent on success. */
  failure: string | undefined;
}

const PRLIMIT = ['/usr/bin/prlimit', '/bin/prlimit'].find((file) => existsSync(file));

/** The words that go before a command to cap its memory. Only Linux enforces such a cap. */
export function memoryLimiter(megabytes: number | undefined): string[] {
  return PRLIMIT && megabytes ? [PRLIMIT, `--data=${megabytes * 2 ** 20}`] : [];
}

/** The one place that starts programs and kills them: argument arrays, never a shell. */
export async function attempt(program: string, args: readonly string[], options: ProcessOptions = {}): Promise<ProcessOutcome> {
  const [first, ...rest] = [...memoryLimiter(options.memoryLimitMb), program, ...args];
  const { cause, ...ending } = await (options.ownGroup ? runGroup : runChild)(first, rest, options);
  const { signal, exitCode } = ending;
  return { ...ending, failure: cause ?? (signal ? `was killed by ${signal}` : exitCode ? `exited with code ${exitCode}` : undefined) };
}

/** Runs a program that ends when this process does. */
async function runChild(program: string, args: readonly string[], options: GroupOptions): Promise<Ending> {
  const { cwd, env, input, timeoutSeconds, signal, onSpawn } = options;
  const child = execa(program, args, {
    cwd, env, input,
    stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    timeout: timeoutSeconds && Math.ceil(timeoutSeconds * 1000),
    cancelSignal: signal,
    killSignal: 'SIGKILL',
    reject: false,
  });
  if (child.pid !== undefined) onSpawn?.(child.pid);
  const result = await child;

  let cause: string | undefined;
  if (result.timedOut) cause = `timed out after ${timeoutSeconds} s`;
  else if (result.isCanceled) cause = 'was cancelled';
  else if (result.failed && !result.signal && !result.exitCode) cause = `could not run (${result.code ?? result.shortMessage})`;
  return { stdout: result.stdout ?? '', stderr: result.stderr ?? '', exitCode: result.exitCode, signal: result.signal, cause };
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
