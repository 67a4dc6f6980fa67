import { existsSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import type { SavedSubset } from '../../shared/calls/corpus';
import { UserError } from '../../shared/errors';
import { hash } from '../file-identity';
import { ifPresent, namesIn, readJson, writeJson } from '../files';
import { homePath } from '../paths';

const subsetSchema = z.object({
  version: z.literal(1),
  corpus: z.string(),
  name: z.string(),
  modules: z.array(z.string()),
});

export async function listSubsets(root: string): Promise<SavedSubset[]> {
  const files = (await namesIn(folderOf(root))).filter((file) => file.endsWith('.json'));
  const subsets = await Promise.all(files.map((file) => readJson(path.join(folderOf(root), file), subsetSchema)));
  return subsets
    .map(({ name, modules }) => ({ name, modules: modules.length }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

export async function loadSubset(root: string, name: string): Promise<string[]> {
  const subset = await ifPresent(readJson(fileOf(root, name), subsetSchema));
  if (!subset)
    throw new UserError(`This corpus has no subset named "${name}". It may have been deleted in another window.`);
  return subset.modules;
}

export function saveSubset(root: string, name: string, modules: string[]): Promise<void> {
  return writeJson(fileOf(root, name), { version: 1, corpus: root, name, modules });
}

export async function deleteSubset(root: string, name: string): Promise<string[]> {
  const modules = await loadSubset(root, name);
  await rm(fileOf(root, name));
  return modules;
}

/** Subsets lie in the data folder, since a corpus may be shared or read-only. */
function folderOf(root: string): string {
  // A corpus is the same through any link to it. Subsets that were saved under the link's own path are still found there.
  const [asNamed, real] = [root, existsSync(root) ? realpathSync(root) : root].map((place) =>
    homePath('subsets', hash(place, 20)),
  );
  return existsSync(asNamed) ? asNamed : real;
}

function fileOf(root: string, name: string): string {
  return path.join(folderOf(root), `${hash(name, 20)}.json`);
}
