import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';

/** The whole path of a command's first word. */
export function onPath(program: string): string | undefined {
  const folders = program.includes('/') ? ['.'] : (process.env.PATH ?? '').split(path.delimiter);
  return folders.map((folder) => path.resolve(folder, program)).find(existsSync);
}

/** The file that it starts, after all links. */
export function programFile(program: string): string | undefined {
  const file = onPath(program);
  return file && realpathSync.native(file);
}
