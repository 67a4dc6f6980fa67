import { readdir, realpath, rm } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { messageOf, UserError } from '../../shared/errors';
import { hash } from '../file-identity';
import { ifPresent, namesIn, readJson, writeJson } from '../files';
import { homePath } from '../paths';
import { RunFolder } from '../training/folder/run-folder';

export interface RunPlace {
  id: string;
  root: string;
  /** Outside the data folder. */
  external: boolean;
  /** Why the registry's entry cannot be read. `root` is then the entry itself. */
  fault?: string;
}

const entrySchema = z.object({ version: z.literal(1), root: z.string() });

export function runsFolder(): string {
  return homePath('runs');
}

/** A file a run, so that processes which register at the same moment need no lock. */
function entryFile(id: string): string {
  return homePath('registry', `${id}.json`);
}

/** `key` is a folder's name in the data folder, or else its real path. */
function idOf(key: string): string {
  return hash(key, 12);
}

function ownPlace(name: string): RunPlace {
  return { id: idOf(name), root: path.join(runsFolder(), name), external: false };
}

export async function placeOf(root: string): Promise<RunPlace> {
  const real = await realpath(root);
  const isOwn = path.dirname(real) === (await ifPresent(realpath(runsFolder())));
  return isOwn ? ownPlace(path.basename(real)) : { id: idOf(real), root: real, external: true };
}

/** Adds an existing run folder, wherever it lies, to the runs that the window lists. */
export async function registerRun(root: string): Promise<void> {
  const place = await placeOf(root);
  if (place.external) await writeEntry(place);
}

export function writeEntry({ id, root }: RunPlace): Promise<void> {
  return writeJson(entryFile(id), { version: 1, root });
}

export function removeEntry(id: string): Promise<void> {
  return rm(entryFile(id), { force: true });
}

async function ownRuns(): Promise<RunPlace[]> {
  const entries = (await ifPresent(readdir(runsFolder(), { withFileTypes: true }))) ?? [];
  return entries
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
    .map(({ name }) => ownPlace(name));
}

async function registeredIds(): Promise<string[]> {
  const names = await namesIn(homePath('registry'));
  return names.filter((name) => /^[0-9a-f]{12}\.json$/.test(name)).map((name) => path.basename(name, '.json'));
}

/** The runs in the data folder, then the registered ones. An entry that is `known` is not read again. */
export async function findRuns(known: (id: string) => RunPlace | undefined): Promise<RunPlace[]> {
  const registered = await Promise.all((await registeredIds()).map((id) => known(id) ?? readEntry(id)));
  return [...(await ownRuns()), ...registered];
}

async function readEntry(id: string): Promise<RunPlace> {
  try {
    return { id, root: (await readJson(entryFile(id), entrySchema)).root, external: true };
  } catch (error) {
    return { id, root: entryFile(id), external: true, fault: messageOf(error) };
  }
}

export async function findRun(id: string): Promise<RunPlace> {
  if ((await registeredIds()).includes(id)) return readEntry(id);
  const place = (await ownRuns()).find((own) => own.id === id);
  if (!place) throw new UserError('That run is no longer listed. Choose another on the Runs screen.');
  return place;
}

export async function openRun(id: string): Promise<RunFolder> {
  return new RunFolder((await findRun(id)).root);
}
