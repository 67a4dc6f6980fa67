// The launcher starts programs without execa, which takes a third of its 100 ms to load.
import { spawn, type StdioOptions } from 'node:child_process';
import { UserError } from '../../shared/errors';

const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Absent on success. */
  failure?: string;
}

export interface Launch {
  /** Sent in place of the launcher's own stdin. */
  input?: Buffer;
  /** Drops its output. */
  quiet?: boolean;
  /**
   * Runs it as a process group, whose id this gets. The driver starts a process for each source,
   * and all of them must end with the launcher, since a clang that waits for an answer never ends by itself.
   */
  onGroup?: (group: number) => void;
  signal?: AbortSignal;
}

/** Runs the user's compiler on the launcher's own stdin, stdout and stderr, and hands on the signals that the launcher gets. */
export function runCompiler(program: string, args: readonly string[], launch: Launch = {}): Promise<Exit> {
  const { input, onGroup, signal } = launch;
  return new Promise((resolve, reject) => {
    let interruption: NodeJS.Signals | undefined;
    const forward = (name: NodeJS.Signals): void => {
      interruption = name;
      send(name);
    };
    const stopForwarding = (): void => FORWARDED_SIGNALS.forEach((name) => process.off(name, forward));
    for (const name of FORWARDED_SIGNALS) process.on(name, forward);

    const child = spawn(program, args, { stdio: descriptors(args, launch), detached: onGroup !== undefined });
    const send = (name: NodeJS.Signals): void => {
      try {
        if (child.pid) process.kill(onGroup ? -child.pid : child.pid, name);
      } catch {
        // It has ended already.
      }
    };
    if (child.pid) onGroup?.(child.pid);
    // SIGTERM lets clang remove its half-written output.
    signal?.addEventListener('abort', () => send('SIGTERM'));
    // A compiler that fails early never reads its input, and its exit code says so.
    child.stdin?.on('error', () => {}).end(input);

    child.on('error', (error: NodeJS.ErrnoException) => {
      stopForwarding();
      reject(new UserError(`Could not run ${program} (${error.code}). Name a compiler that is on the PATH, or give its whole path.`));
    });
    child.on('exit', (code, killedBy) => {
      stopForwarding();
      if (killedBy && onGroup) send('SIGTERM');
      const ending = interruption ?? killedBy;
      resolve({ code, signal: ending, failure: ending ?? (code === 0 ? undefined : `exit code ${code}`) });
    });
  });
}

function descriptors(args: readonly string[], { input, quiet }: Launch): StdioOptions {
  const output = quiet ? 'ignore' : 'inherit';
  const stdio: (number | 'pipe' | 'ignore' | 'inherit')[] = [input ? 'pipe' : 'inherit', output, output];
  // Node closes every other descriptor, but a shell's `<(command)` is handed over as one.
  for (const arg of args) {
    const descriptor = Number(/^@?\/dev\/fd\/(\d{1,4})$/.exec(arg)?.[1]);
    if (descriptor > 2) stdio[descriptor] = descriptor;
  }
  return Array.from(stdio, (entry) => entry ?? 'ignore');
}
