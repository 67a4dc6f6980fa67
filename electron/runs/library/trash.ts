import { mkdir, readdir, rename, rm, stat, utimes } from 'node:fs/promises';
import path from 'node:path';
import { ifPresent } from '../../files';
import { homePath } from '../../paths';
import { dropColumnCache } from './column-cache';
import { removeEntry, type RunPlace, writeEntry } from './registry';

const KEEP_MS = 7 * 24 * 60 * 60 * 1000;

/** Takes a run off the list and returns the way to undo that. Whittle never moves a folder outside its data folder. */
export async function discard(place: RunPlace): Promise<() => Promise<void>> {
  await dropColumnCache(place.id);
  if (place.external) {
    await removeEntry(place.id);
    return async () => (place.fault ? undefined : writeEntry(place));
  }
  const now = new Date();
  const trashed = homePath('trash', `${path.basename(place.root)}.${now.getTime()}`);
  await mkdir(path.dirname(trashed), { recursive: true });
  await rename(place.root, trashed);
  await utimes(trashed, now, now);
  return () => rename(trashed, place.root);
}

export async function emptyOldTrash(): Promise<void> {
  for (const name of (await ifPresent(readdir(homePath('trash')))) ?? []) {
    const trashed = homePath('trash', name);
    if (Date.now() - (await stat(trashed)).mtimeMs > KEEP_MS) await rm(trashed, { recursive: true, force: true });
  }
}
