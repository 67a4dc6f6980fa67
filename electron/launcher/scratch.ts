import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { messageOf, UserError } from '../../shared/errors';

export class ScratchError extends UserError {
  constructor(readonly reason: string) {
    super(`The policy cannot be used, because ${reason}. Set TMPDIR to a folder that you can write to.`);
  }
}

/** What the names of the advisor's two pipes start with. */
export function channelIn(scratch: string): string {
  return path.join(scratch, 'advisor');
}

/** Lends a folder that holds the advisor's pipes, and removes it however the launcher ends. */
export async function withScratch<Result>(use: (scratch: string) => Promise<Result>): Promise<Result> {
  const scratch = inTmpdir(() => mkdtempSync(path.join(tmpdir(), 'whittle-cc-')));
  const dismissWatchdog = armWatchdog(scratch);
  try {
    inTmpdir(() => execFileSync('mkfifo', [`${channelIn(scratch)}.in`, `${channelIn(scratch)}.out`], { stdio: 'pipe' }));
    return await use(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
    dismissWatchdog();
  }
}

function inTmpdir<Result>(make: () => Result): Result {
  try {
    return make();
  } catch (error) {
    throw new ScratchError(`its pipes cannot be made in TMPDIR (${messageOf(error).trim()})`);
  }
}

/**
 * Cleans up after a launcher that is killed outright. A second Node for every compile would cost too much, so xargs waits
 * in its place: it starts the watchdog only once its stdin closes, which happens when the launcher ends, however it ends.
 */
function armWatchdog(scratch: string): () => void {
  const watchdog = path.join(import.meta.dirname, 'watchdog.js');
  const waiter = spawn('xargs', ['-0', process.execPath, watchdog], { stdio: ['pipe', 'ignore', 'ignore'], detached: true });
  waiter.on('error', () => console.error('whittle: xargs is missing, so killing this launcher would leave clang running.'));
  waiter.stdin.on('error', () => {}).write(`${scratch}\0`);
  return () => void waiter.kill('SIGKILL');
}
