// The one place that starts programs and kills them: argument arrays, never a shell.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Readable, type Writable } from 'node:stream';
import { execa, execaSync, type Options } from 'execa';
import { UserError } from '../../shared/errors';

export interface ProcessOptions {
  cwd?: string;
  env?: Record<string, string>;
  input?: string | Uint8Array;
  /** An open file that takes its stderr. clang writes there a word at a time, and a pipe would wake this process for each. */
  stderrTo?: number;
  /** The same for a stdout that need not be text. */
  stdoutTo?: number;
  timeoutSeconds?: number;
  /** How long it has waited for someone else so far, which does not count towards its timeout. */
  waitedMs?: () => number;
  memoryLimitMb?: number;
  signal?: AbortSignal;
  /** Keeps a terminal's Ctrl-C from the program, and ends whatever it started along with it. */
  ownGroup?: boolean;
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

export type Descriptor = number | 'pipe' | 'ignore' | 'inherit';

/** A running program that is talked to. */
export interface Peer {
  /** Undefined if it could not start. */
  pid: number | undefined;
  stdin: Writable;
  stdout: Readable;
  /** The end of what it has written there, unless it shares this process's. */
  stderr: () => string;
  /** How it ended, such as "exited with code 1". */
  ended: Promise<string>;
  /** Also ends whatever it started. */
  kill: () => void;
}

const MAX_OUTPUT_MEGABYTES = 100;
const PEER_STDERR_KEPT = 4000;
const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
const PRLIMIT = ['/usr/bin/prlimit', '/bin/prlimit'].find((file) => existsSync(file));

/** The words that go before a command to cap its memory. Only Linux enforces such a cap. */
export function memoryLimiter(megabytes: number | undefined): string[] {
  return PRLIMIT && megabytes ? [PRLIMIT, `--data=${megabytes * 2 ** 20}`] : [];
}

/** Signals a process, or with a negative `pid` its group. Either may have gone already. */
export function kill(pid: number, signal: NodeJS.Signals = 'SIGKILL'): void {
  try {
    process.kill(pid, signal);
  } catch {
    // Nothing was left.
  }
}

/** Runs a program and collects its output. Unless it has its own group, it ends when this process does. */
export async function attempt(
  program: string,
  args: readonly string[],
  options: ProcessOptions = {},
): Promise<ProcessOutcome> {
  const { cwd, env, input, timeoutSeconds, signal, ownGroup } = options;
  const [first, ...rest] = [...memoryLimiter(options.memoryLimitMb), program, ...args];
  // Left to itself, execa would copy the environment, put all the output into an error's message, and on a timeout or a
  // cancel wait for the pipes, which the program's children may hold open for ever.
  const child = execa(first, rest, {
    cwd,
    env,
    input,
    stdin: input === undefined ? 'ignore' : 'pipe',
    stdout: (options.stdoutTo ?? 'pipe') as 'pipe',
    stderr: (options.stderrTo ?? 'pipe') as 'pipe',
    detached: ownGroup,
    extendEnv: env !== undefined,
    buffer: false,
    reject: false,
  });
  let cause: string | undefined;
  const end = (why: string): void => {
    cause ??= why;
    child.kill('SIGKILL');
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const cancel = (): void => end('was cancelled');
  const startedAt = performance.now();
  let timer: NodeJS.Timeout | undefined;
  const watchClock = (limitMs: number): void => {
    const leftMs = limitMs + (options.waitedMs?.() ?? 0) - (performance.now() - startedAt);
    if (leftMs > 0) timer = setTimeout(watchClock, Math.ceil(leftMs), limitMs);
    else end(`timed out after ${timeoutSeconds} s`);
  };
  if (timeoutSeconds) watchClock(timeoutSeconds * 1000);
  const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => collect(stream, end));
  const { pid } = child;
  if (pid !== undefined) {
    if (ownGroup) child.on('exit', () => kill(-pid));
    signal?.addEventListener('abort', cancel);
    if (signal?.aborted) cancel();
    options.onSpawn?.(pid);
  }
  const result = await child;
  clearTimeout(timer);
  signal?.removeEventListener('abort', cancel);

  if (pid === undefined) cause = `could not run (${result.code ?? result.originalMessage})`;
  const { exitCode } = result;
  const failure =
    cause ?? (result.signal ? `was killed by ${result.signal}` : exitCode ? `exited with code ${exitCode}` : undefined);
  return { stdout: stdout(), stderr: stderr(), exitCode, signal: result.signal, failure };
}

/** Gives what the stream has carried, without its last newline. A program that could not start may have no stream. */
function collect(stream: Readable | undefined, onFlood: (cause: string) => void): () => string {
  let text = '';
  stream?.setEncoding('utf8').on('data', (chunk: string) => {
    if (text.length < MAX_OUTPUT_MEGABYTES * 2 ** 20) text += chunk;
    else onFlood(`wrote more than ${MAX_OUTPUT_MEGABYTES} MB`);
  });
  return () => text.replace(/\r?\n$/, '');
}

/** The program's stdout, or a `UserError` with its stderr. */
export async function run(program: string, args: readonly string[], options: ProcessOptions = {}): Promise<string> {
  const { stdout, stderr, failure } = await attempt(program, args, options);
  options.signal?.throwIfAborted();
  if (failure) throw new UserError(`${path.basename(program)} ${failure}.\n${stderr}`.trim());
  return stdout;
}

/** Whatever the program prints, for work that cannot wait. */
export function outputOf(program: string, args: readonly string[]): string {
  return execaSync(program, args, { reject: false }).stdout ?? '';
}

/**
 * Runs a program in this process's place: on its descriptors, and with the signals that it gets. `signal` in the result
 * is the one that was handed on, if any, and `error` is why the program could not start.
 */
export async function runAttached(
  program: string,
  args: readonly string[],
  stdio: Descriptor[],
  options: Pick<ProcessOptions, 'input' | 'signal' | 'ownGroup' | 'onSpawn'>,
): Promise<{ exitCode?: number; signal?: NodeJS.Signals; error?: string }> {
  const { input, ownGroup } = options;
  let interruption: NodeJS.Signals | undefined;
  const send = (name: NodeJS.Signals): void => void (child.pid && kill(ownGroup ? -child.pid : child.pid, name));
  const forward = (name: NodeJS.Signals): void => send((interruption = name));
  for (const name of FORWARDED_SIGNALS) process.on(name, forward);
  const child = execa(program, args, {
    stdio: stdio as unknown as Options['stdio'],
    input,
    detached: ownGroup,
    extendEnv: false,
    cleanup: false,
    reject: false,
  });
  if (child.pid) options.onSpawn?.(child.pid);
  // SIGTERM lets clang remove its half-written output.
  options.signal?.addEventListener('abort', () => send('SIGTERM'));
  const { exitCode, signal, code } = await child;
  for (const name of FORWARDED_SIGNALS) process.off(name, forward);
  if (signal && ownGroup) send('SIGTERM');
  return { exitCode, signal: interruption ?? signal, error: child.pid ? undefined : code };
}

/** Starts a program as a process group, whose id is in `pidFile` for as long as it runs. */
export function startPeer(
  program: string,
  args: readonly string[],
  { cwd, env, sharesStderr, pidFile }: Pick<ProcessOptions, 'cwd' | 'env'> & { sharesStderr: boolean; pidFile: string },
): Peer {
  const stderr = sharesStderr ? 'inherit' : 'pipe';
  const child = execa(program, args, { cwd, env, stderr, detached: true, buffer: false, reject: false });
  const { pid } = child;
  let isRunning = pid !== undefined;
  const killGroup = (): void => void (isRunning && kill(-pid!));
  if (isRunning) writeFileSync(pidFile, String(pid));
  child.on('exit', () => {
    killGroup();
    isRunning = false;
    rmSync(pidFile, { force: true });
  });
  let written = '';
  child.stderr
    ?.setEncoding('utf8')
    .on('data', (chunk: string) => (written = (written + chunk).slice(-PEER_STDERR_KEPT)));
  return {
    pid,
    stdin: child.stdin,
    stdout: pid === undefined ? Readable.from([]) : child.stdout,
    stderr: () => written,
    ended: child.then(({ code, originalMessage, signal, exitCode }) => {
      if (pid === undefined) return `could not run (${code ?? originalMessage})`;
      return signal ? `was killed by ${signal}` : `exited with code ${exitCode}`;
    }),
    kill() {
      killGroup();
      // A process that left the group may hold the pipes open for ever.
      child.stdout.destroy();
      child.stderr?.destroy();
    },
  };
}

/** Starts a program that outlives this process, with a stdin that closes when this process ends. Returns a way to kill it. */
export function startCompanion(program: string, args: readonly string[], input = ''): () => void {
  const child = execa(program, args, {
    env: { ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    reject: false,
  });
  if (child.pid) child.stdin.write(input);
  else console.error(`whittle: ${program} is missing, so killing this process would leave clang running.`);
  return () => void (child.pid && child.kill('SIGKILL'));
}
