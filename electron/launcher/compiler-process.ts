import { UserError } from '../../shared/errors';
import { type Descriptor, runAttached } from '../compiler/subprocess';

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
  /** An open file that takes its output. */
  outputTo?: number;
  /**
   * Runs it as a process group, whose id this gets. The driver starts a process for each source,
   * and all of them must end with the launcher, since a clang that waits for an answer never ends by itself.
   */
  onGroup?: (group: number) => void;
  signal?: AbortSignal;
  /** An open folder, which the compiler gets as `LENT_FOLDER`. */
  folder?: number;
}

const FOLDER_DESCRIPTOR = 31;
/** A name that is the same in every compile. Only Linux has it. */
export const LENT_FOLDER = `/proc/self/fd/${FOLDER_DESCRIPTOR}`;

/** Runs the user's compiler on the launcher's own stdin, stdout and stderr, and hands on the signals that the launcher gets. */
export async function runCompiler(program: string, args: readonly string[], launch: Launch = {}): Promise<Exit> {
  const options = { ...launch, ownGroup: launch.onGroup !== undefined, onSpawn: launch.onGroup };
  const {
    exitCode = null,
    signal = null,
    error,
  } = await runAttached(program, args, descriptors(args, launch), options);
  if (error)
    throw new UserError(
      `Could not run ${program} (${error}). Name a compiler that is on the PATH, or give its whole path.`,
    );
  return { code: exitCode, signal, failure: signal ?? (exitCode === 0 ? undefined : `exit code ${exitCode}`) };
}

function descriptors(args: readonly string[], { input, quiet, outputTo, folder }: Launch): Descriptor[] {
  const output = outputTo ?? (quiet ? 'ignore' : 'inherit');
  const stdio: Descriptor[] = [input ? 'pipe' : 'inherit', output, output];
  if (folder !== undefined) stdio[FOLDER_DESCRIPTOR] = folder;
  // Node closes every other descriptor, but a shell's `<(command)` is handed over as one.
  for (const arg of args) {
    const descriptor = Number(/^@?\/dev\/fd\/(\d{1,4})$/.exec(arg)?.[1]);
    if (descriptor > 2) stdio[descriptor] = descriptor;
  }
  return Array.from(stdio, (entry) => entry ?? 'ignore');
}

const CRASHES = ['SIGSEGV', 'SIGABRT', 'SIGBUS', 'SIGILL', 'SIGFPE', 'SIGTRAP'];

/** Any signal but a crash's means that someone wants the build to stop. */
export function wasInterrupted({ signal }: Exit): boolean {
  return Boolean(signal) && !CRASHES.includes(signal!);
}
