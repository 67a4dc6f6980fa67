import { readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';

/** Holds the pid of the clang that is running in a scratch folder. */
export const PID_FILE = 'clang.pid';

/** Kills the compilers that run in a scratch folder or below it, and removes it. A clang whose host is gone would spin forever. */
export function reap(scratch: string): void {
  for (const name of orNothing(() => readdirSync(scratch, { recursive: true, encoding: 'utf8' })) ?? []) {
    const pid = path.basename(name) === PID_FILE && orNothing(() => Number(readFileSync(path.join(scratch, name), 'utf8')));
    if (pid) orNothing(() => process.kill(pid, 'SIGKILL'));
  }
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}

/** The folder, the file or the process may have gone by itself. */
function orNothing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
