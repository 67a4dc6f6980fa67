import { existsSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../shared/errors';
import { ifPresent } from '../files';
import { RunFolder } from '../training/folder/run-folder';

export function isRun(folder: string): boolean {
  return ['config.json', 'status.json'].every((name) => existsSync(path.join(folder, name)));
}

/** The runs that lie directly in a folder, the oldest first. */
export async function runsIn(folder: string): Promise<RunFolder[]> {
  const roots = ((await ifPresent(readdir(folder))) ?? [])
    .filter((name) => !name.startsWith('.'))
    .map((name) => path.join(folder, name))
    .filter(isRun);
  const dated = await Promise.all(
    roots.map(async (root) => ({ root, createdAt: (await new RunFolder(root).status()).createdAt })),
  );
  return dated
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt) || a.root.localeCompare(b.root))
    .map(({ root }) => new RunFolder(root));
}

/** Each folder is a run, or holds runs. One that is named twice is given once. */
export async function runsAt(folders: readonly string[]): Promise<RunFolder[]> {
  const roots = new Set<string>();
  for (const folder of folders) {
    const isFolder = (await ifPresent(stat(folder)))?.isDirectory();
    const runs = isRun(folder) ? [new RunFolder(folder)] : isFolder ? await runsIn(folder) : [];
    if (runs.length === 0)
      throw new UserError(
        `${folder} is not a run and holds none. Name the --out of "whittle train" or "whittle sweep".`,
      );
    for (const { root } of runs) roots.add(await realpath(root));
  }
  return [...roots].map((root) => new RunFolder(root));
}
