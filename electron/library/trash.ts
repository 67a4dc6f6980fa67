import { existsSync } from 'node:fs';
import { mkdir, readdir, realpath, rename, rm, stat, utimes } from 'node:fs/promises';
import path from 'node:path';
import { TRASH_DAYS, type TrashedRun } from '../../shared/calls/runs';
import { UserError } from '../../shared/errors';
import { ifPresent } from '../files';
import { homePath } from '../paths';
import { readLabels } from '../training/folder/labels';
import { dropColumnCache } from './column-cache';
import { listPolicies } from './policy-library';
import { findRuns, removeEntry, type RunPlace, runsFolder, writeEntry } from './registry';

const KEEP_MS = TRASH_DAYS * 24 * 60 * 60 * 1000;

/** Takes a run off the list and returns the way to undo that. Whittle never moves a folder outside its data folder. */
export async function discard(place: RunPlace): Promise<() => Promise<unknown>> {
  await dropColumnCache(place.id);
  const now = new Date();
  if (place.external) {
    // A run that was resumed where it lay in the trash starts its days there anew.
    if (path.dirname(place.root) === (await trashRoot())) await ifPresent(utimes(place.root, now, now));
    await removeEntry(place.id);
    return async () => (place.fault ? undefined : writeEntry(place));
  }
  const folder = `${path.basename(place.root)}.${now.getTime()}`;
  await mkdir(homePath('trash'), { recursive: true });
  await utimes(place.root, now, now);
  await rename(place.root, homePath('trash', folder));
  return async () =>
    (await trashedFolders()).includes(folder) || !existsSync(place.root) ? putBack(folder) : undefined;
}

/** The last deleted first. */
export async function listTrash(): Promise<TrashedRun[]> {
  const folders = await trashedFolders();
  if (folders.length === 0) return [];
  const [root, policies] = await Promise.all([trashRoot(), listPolicies()]);
  const runs = await Promise.all(
    folders.map(async (folder): Promise<TrashedRun> => {
      const { mtime } = await stat(path.join(root, folder));
      const labels = await readLabels(path.join(root, folder)).catch(() => undefined);
      const holdsPolicy = policies.some((policy) => policy.path.startsWith(path.join(root, folder, path.sep)));
      return {
        folder,
        name: labels?.name ?? formerName(folder),
        deletedAt: mtime.toISOString(),
        keptUntil: holdsPolicy ? undefined : new Date(mtime.getTime() + KEEP_MS).toISOString(),
      };
    }),
  );
  return runs.sort((a, b) => b.deletedAt.localeCompare(a.deletedAt));
}

/** Moves a run from the trash to the data folder's runs, and gives its root there. */
export async function putBack(folder: string): Promise<string> {
  const trashed = await pathInTrash(folder);
  let root = path.join(runsFolder(), formerName(folder));
  for (let copy = 2; existsSync(root); copy++) root = path.join(runsFolder(), `${formerName(folder)}-${copy}`);
  await mkdir(runsFolder(), { recursive: true });
  await rename(trashed, root);
  return root;
}

/** Where a run lies once it is out of the trash, if it was in it. */
export async function outOfTrash(root: string): Promise<string> {
  const { dir, base } = path.parse(await realpath(root));
  return dir === (await trashRoot()) && (await trashedFolders()).includes(base) ? putBack(base) : root;
}

export async function erase(folder: string): Promise<void> {
  await rm(await pathInTrash(folder), { recursive: true, force: true });
}

export async function emptyOldTrash(): Promise<void> {
  for (const { folder, keptUntil } of await listTrash()) {
    if (keptUntil && Date.parse(keptUntil) < Date.now()) await erase(folder);
  }
}

async function trashRoot(): Promise<string> {
  return (await ifPresent(realpath(homePath('trash')))) ?? homePath('trash');
}

/** A folder that is listed as a run again, as `whittle train --resume` lists it, is not trash. */
async function trashedFolders(): Promise<string[]> {
  const root = await trashRoot();
  const entries = (await ifPresent(readdir(root, { withFileTypes: true }))) ?? [];
  const listed = new Set((await findRuns(() => undefined)).map((place) => place.root));
  return entries
    .filter((entry) => entry.isDirectory() && !listed.has(path.join(root, entry.name)))
    .map(({ name }) => name);
}

async function pathInTrash(folder: string): Promise<string> {
  if (!(await trashedFolders()).includes(folder))
    throw new UserError(`${formerName(folder)} is no longer in the trash.`);
  return homePath('trash', folder);
}

function formerName(folder: string): string {
  return folder.replace(/\.\d+$/, '');
}
