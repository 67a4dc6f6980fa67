import { readFileSync } from 'node:fs';

/** Of the programs that this process has waited for, and theirs. Unlike the clock, it hardly depends on other work. Linux only. */
export function cpuSeconds(): number {
  const [user, system] = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ').slice(13, 15).map(Number);
  return (user + system) / 100;
}
