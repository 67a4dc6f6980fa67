import { homedir } from 'node:os';
import path from 'node:path';
import envPaths from 'env-paths';

/** A path in the data folder, which `WHITTLE_HOME` moves. */
export function homePath(...parts: string[]): string {
  return path.resolve(process.env.WHITTLE_HOME || envPaths('whittle', { suffix: '' }).data, ...parts);
}

/** No shell has expanded the `~` of a path that was typed into the window or a config. */
export function expandHome(typed: string): string {
  return typed.replace(/^~(?=\/|$)/, homedir);
}

/** A file of the build output. This source file and every bundle lie one folder below the package root. */
export function distPath(...parts: string[]): string {
  return path.join(import.meta.dirname, '..', 'dist', ...parts);
}
