import { lstatSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export interface SavedFile {
  file: string;
  bytes: Buffer;
  mode: number;
}

export interface SavedOutput extends SavedFile {
  companions: SavedFile[];
}

/**
 * Call before a compile. The function that it gives moves what the compile wrote into memory, so that a build that is
 * killed later finds no unjudged output. A file that the compile did not write is left alone.
 */
export function watchOutputs(outputs: string[], companionExtensions: string[]): () => SavedOutput[] {
  const before = outputs.map(stampOf);
  return () =>
    outputs
      .filter((file, i) => stampOf(file) !== before[i])
      .flatMap(take)
      .map((output) => {
        const { dir, name } = path.parse(output.file);
        return {
          ...output,
          companions: companionExtensions.flatMap((extension) => take(path.join(dir, name + extension))),
        };
      });
}

/** The output comes last and whole, since a build tool takes it as the sign that the step is done. */
export function restore(output: SavedOutput): void {
  rmSync(output.file);
  for (const { file, bytes, mode } of [...output.companions, output]) {
    const partial = `${file}.${process.pid}.tmp`;
    writeFileSync(partial, bytes, { mode });
    renameSync(partial, file);
  }
}

function stampOf(file: string): string {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.ctimeMs}`;
}

function take(file: string): SavedFile[] {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return [];
  const bytes = readFileSync(file);
  rmSync(file);
  return [{ file, bytes, mode: stats.mode }];
}
