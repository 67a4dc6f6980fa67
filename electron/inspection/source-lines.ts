import { stat } from 'node:fs/promises';
import path from 'node:path';
import { readText } from '../files';

const MOST_SOURCE_BYTES = 8 * 2 ** 20;
const MOST_CHARACTERS = 300;
const FOLDER_FLAG = '-fdebug-compilation-dir=';

/** The text at each `file:line` whose file is still where the module's command compiled it. */
export async function sourceLines(locations: Iterable<string>, flags: readonly string[]): Promise<Map<string, string>> {
  const folder = flags.findLast((flag) => flag.startsWith(FOLDER_FLAG))?.slice(FOLDER_FLAG.length) ?? '';
  const files = new Map<string, string[]>();
  const texts = new Map<string, string>();
  for (const location of new Set(locations)) {
    const colon = location.lastIndexOf(':');
    const named = location.slice(0, colon);
    const file = path.isAbsolute(named) ? named : path.join(folder, named);
    if (!path.isAbsolute(file)) continue;
    if (!files.has(file)) files.set(file, await linesOf(file).catch(() => []));
    const text = files.get(file)?.[Number(location.slice(colon + 1)) - 1];
    if (text) texts.set(location, text.trim().slice(0, MOST_CHARACTERS));
  }
  return texts;
}

async function linesOf(file: string): Promise<string[]> {
  const found = await stat(file);
  return found.isFile() && found.size <= MOST_SOURCE_BYTES ? (await readText(file)).split('\n') : [];
}
