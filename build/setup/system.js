// Set-up runs before any dependency is installed, so this folder uses Node's own modules alone.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const isRoot = process.getuid?.() === 0;

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** A path in the folder that `env-paths` gives the product as its cache. */
export function cachePath(...parts) {
  const linux = process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache');
  return path.join(
    process.platform === 'darwin' ? path.join(os.homedir(), 'Library', 'Caches') : linux,
    'whittle',
    ...parts,
  );
}

export function onPath(program) {
  return (process.env.PATH ?? '').split(path.delimiter).some((folder) => existsSync(path.join(folder, program)));
}

export function say(message) {
  console.error(`whittle: ${message}`);
}

/** Runs a program with its output on stderr, and tells whether it succeeded. */
export function succeeds(program, args, options = {}) {
  return spawnSync(program, args, { stdio: ['ignore', 2, 2], ...options }).status === 0;
}

/** A program's stdout, whatever its exit code. */
export function outputOf(program, args) {
  return spawnSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28 }).stdout ?? '';
}

/** Runs a script's body, so that a failure ends in its message and not a stack. */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    say(error.message);
    process.exitCode = 1;
  }
}
