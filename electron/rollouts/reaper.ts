import { readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { kill, outputOf } from '../compiler/subprocess';

/** Holds the pid of the clang that is running in a scratch folder. */
export const PID_FILE = 'clang.pid';
export const AGENT_PID_FILE = 'agent.pid';

/** Kills the compilers and agents that run in a scratch folder or below it, and removes it. A clang whose host is gone would spin forever. */
export function reap(scratch: string): void {
  const noted = (orNothing(() => readdirSync(scratch, { recursive: true, encoding: 'utf8' })) ?? [])
    .filter((name) => [PID_FILE, AGENT_PID_FILE].includes(path.basename(name)))
    .map((name) => orNothing(() => Number(readFileSync(path.join(scratch, name), 'utf8'))) ?? 0);
  // A host may die between starting a compiler and noting its pid.
  for (const pid of [...noted, ...processesNaming(scratch + path.sep)]) {
    // Each compiler leads a process group, which holds whatever a wrapper script started.
    if (pid > 1) kill(-pid);
  }
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}

/** The processes whose command line holds this text. */
export function processesNaming(text: string): number[] {
  if (process.platform === 'linux') {
    return readdirSync('/proc')
      .map(Number)
      .filter((pid) => pid > 0 && orNothing(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'))?.includes(text));
  }
  return outputOf('ps', ['-xww', '-o', 'pid=,args='])
    .split('\n')
    .filter((line) => line.includes(text))
    .map((line) => parseInt(line));
}

/** The folder, the file or the process may have gone by itself. */
function orNothing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
