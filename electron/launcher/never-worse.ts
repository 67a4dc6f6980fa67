import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readObject } from '../compiler/objects/read-object';
import type { Exit } from './compiler-process';

/** Files that clang writes beside an object and that describe its code: split debug info, stack usage and remarks. */
const COMPANIONS = ['.dwo', '.su', '.opt.yaml'];

interface SavedFile {
  file: string;
  bytes: Buffer;
  mode: number;
}

/**
 * `outputs` were just built with the policy. This builds them again with `compilePlain`, by the very same command so that
 * names in dependency files and debug info stay right, and puts back each of the policy's that was no larger.
 */
export async function keepSmaller(outputs: string[], compilePlain: () => Promise<Exit>): Promise<Exit> {
  const advised = outputs.flatMap(save).map((output) => ({ output, companions: companionsOf(output.file).flatMap(save) }));
  const plain = await compilePlain();
  for (const { output, companions } of advised) {
    if (!plain.failure && readObject(readFileSync(output.file)).text < readObject(output.bytes).text) continue;
    for (const { file, bytes, mode } of [output, ...companions]) {
      rmSync(file, { force: true });
      writeFileSync(file, bytes, { mode });
    }
  }
  return plain;
}

function companionsOf(output: string): string[] {
  const { dir, name } = path.parse(output);
  return COMPANIONS.map((extension) => path.join(dir, name + extension));
}

/** Nothing for what is absent or, like /dev/null, no regular file. */
function save(file: string): SavedFile[] {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() ? [{ file, bytes: readFileSync(file), mode: stats.mode }] : [];
}
