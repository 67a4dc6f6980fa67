import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { messageOf, UserError } from '../../shared/errors';
import { run, startCompanion } from '../compiler/subprocess';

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
  const scratch = await inTmpdir(async () => mkdtempSync(path.join(tmpdir(), 'whittle-cc-')));
  // Cleans up after a launcher that is killed outright. A second Node for every compile would cost too much, so xargs waits
  // in its place: it starts the watchdog only once its stdin closes, which happens when the launcher ends, however it ends.
  const dismissWatchdog = startCompanion(
    'xargs',
    ['-0', process.execPath, path.join(import.meta.dirname, 'watchdog.js')],
    `${scratch}\0`,
  );
  try {
    await inTmpdir(() => run('mkfifo', [`${channelIn(scratch)}.in`, `${channelIn(scratch)}.out`], { ownGroup: true }));
    return await use(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
    dismissWatchdog();
  }
}

function inTmpdir<Result>(make: () => Promise<Result>): Promise<Result> {
  return make().catch((error: unknown) => {
    throw new ScratchError(`its pipes cannot be made in TMPDIR (${messageOf(error).replaceAll('\n', ' ')})`);
  });
}
