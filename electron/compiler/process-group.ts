// Every rollout starts its clang here, without execa, whose bookkeeping takes over half a percent of a run's CPU time.
import { type ChildProcess, spawn } from 'node:child_process';
import type { Readable } from 'node:stream';

/** A program that writes more than this to one stream is killed. */
const MAX_OUTPUT_MEGABYTES = 100;

export interface GroupOptions {
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
  timeoutSeconds?: number;
  signal?: AbortSignal;
  onSpawn?: (pid: number) => void;
}

/** How a program ended. `cause` is why Whittle ended it, or could not start it. */
export interface Ending {
  stdout: string;
  stderr: string;
  exitCode: number | undefined;
  signal: string | undefined;
  cause: string | undefined;
}

/** Kills a process that leads a group, and the rest of that group. Either may have gone already. */
function killGroup(pid: number | undefined): void {
  try {
    if (pid !== undefined) process.kill(-pid, 'SIGKILL');
  } catch {
    // Nothing was left.
  }
}

/** Runs a program as the leader of a process group, none of which outlives it. */
export async function runGroup(program: string, args: readonly string[], options: GroupOptions): Promise<Ending> {
  const { cwd, env, input } = options;
  let child: ChildProcess;
  try {
    child = spawn(program, args, {
      cwd, env: env && { ...process.env, ...env }, detached: true, stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    });
  } catch (error) {
    return { stdout: '', stderr: '', exitCode: undefined, signal: undefined, cause: couldNotRun(error) };
  }
  return endingOf(child, options);
}

function couldNotRun(error: unknown): string {
  return `could not run (${(error as NodeJS.ErrnoException).code})`;
}

function endingOf(child: ChildProcess, { input, timeoutSeconds, signal, onSpawn }: GroupOptions): Promise<Ending> {
  return new Promise((resolve) => {
    let cause: string | undefined;
    const end = (why: string): void => {
      cause ??= why;
      if (child.exitCode === null && child.signalCode === null) killGroup(child.pid);
      // Something that left the group may still hold them open.
      child.stdout?.destroy();
      child.stderr?.destroy();
    };
    const cancel = (): void => end('was cancelled');
    const timer = timeoutSeconds && setTimeout(end, Math.ceil(timeoutSeconds * 1000), `timed out after ${timeoutSeconds} s`);
    const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => collect(stream, end));
    child.on('error', (error) => end(couldNotRun(error)));
    child.on('exit', () => killGroup(child.pid));
    child.on('close', (code, killedBy) => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
      resolve({ stdout: stdout(), stderr: stderr(), exitCode: code ?? undefined, signal: killedBy ?? undefined, cause });
    });
    // A program that fails early never reads its input, and its exit code says so.
    child.stdin?.on('error', () => {}).end(input);
    signal?.addEventListener('abort', cancel);
    if (signal?.aborted) cancel();
    if (child.pid !== undefined) onSpawn?.(child.pid);
  });
}

/** Gives what the stream has carried, without its last newline. */
function collect(stream: Readable | null, onFlood: (cause: string) => void): () => string {
  let text = '';
  stream?.setEncoding('utf8').on('data', (chunk: string) => {
    if (text.length < MAX_OUTPUT_MEGABYTES * 2 ** 20) text += chunk;
    else onFlood(`wrote more than ${MAX_OUTPUT_MEGABYTES} MB`);
  });
  return () => text.replace(/\r?\n$/, '');
}
