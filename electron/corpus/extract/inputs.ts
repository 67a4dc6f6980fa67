import { existsSync } from 'node:fs';
import { copyFile, readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { UserError } from '../../../shared/errors';
import { ifPresent, readJson, readText } from '../../files';
import { DESCRIPTION_FILE } from '../description';
import { checkListFile } from '../list-file';
import { scanCorpus } from '../scan';
import { isActionGraph, readActionGraph } from './bazel';
import { builtFile, IMPORTED, INDEX } from './built-file';
import type { Candidate, ExtractSettings, Found } from './candidate';
import { findInCompileCommands } from './compile-commands';
import { findInContainer, isContainer } from './containers';
import { readLinkerParameters } from './linker-parameters';
import { commonFolder } from './names';
import { refuseOtherFile } from './other-files';

const BUILT = /\.(o|obj|bc)$/;
/** The other stages that lld's `--save-temps` writes. */
const LINK_STAGE = /\.(\d\.[a-z]+|index|thinlto)\.bc$/;
/** This many objects are looked at to see whether a build embeds bitcode. */
const OBJECTS_TO_TRY = 20;

/** Works out what kind of thing an input is, and what in it may become a module. */
export async function findInInput(input: string, settings: ExtractSettings): Promise<Found> {
  const stats = await ifPresent(stat(input));
  if (!stats)
    throw new UserError(`There is no ${input}. Choose a compile_commands.json, a linker parameter file or a folder.`);
  if (path.basename(input) === DESCRIPTION_FILE || existsSync(path.join(input, DESCRIPTION_FILE)))
    return findInCorpus(input, settings);
  if (stats.isDirectory()) return findInFolder(input, settings);
  if (/\.json$/i.test(input)) return findInJson(input, settings);
  if (BUILT.test(input)) return findInFiles([input], path.dirname(input), settings);
  if (stats.isFile() && (await isContainer(input))) return findInContainer(input, path.dirname(input), settings);
  await checkListFile(input);
  const text = await readText(input);
  if (/^\s*[[{]/.test(text)) return findInJson(input, settings);
  refuseOtherFile(input, text);
  const { base, files } = readLinkerParameters(input, text);
  return findInFiles(files.map(orImported), base, settings);
}

function orImported(object: string): string {
  return existsSync(object + IMPORTED) ? object + IMPORTED : object;
}

async function findInJson(file: string, settings: ExtractSettings): Promise<Found> {
  await checkListFile(file);
  const json = await readJson(file, z.unknown());
  if (!isActionGraph(json)) return findInCompileCommands(json, file, path.dirname(file), settings);
  const { directory, linked, compiles } = readActionGraph(json, file);
  const holdsBitcode = linked.some((object) => existsSync(object + IMPORTED)) || (await anyEmbedsBitcode(linked));
  return compiles.length === 0 || (holdsBitcode && !settings.optLevel)
    ? findInFiles(linked.map(orImported), directory, settings)
    : findInCompileCommands(compiles, file, directory, settings);
}

async function findInFolder(folder: string, settings: ExtractSettings): Promise<Found> {
  const all = await filesUnder(folder, settings.signal);
  const imported = new Set(all.filter((file) => file.endsWith(IMPORTED)));
  const files = all.filter((file) => imported.has(file) || !(LINK_STAGE.test(file) || imported.has(file + IMPORTED)));
  const database = path.join(folder, 'compile_commands.json');
  if (
    existsSync(database) &&
    (settings.optLevel || !(all.some((file) => file.endsWith(INDEX)) || (await anyEmbedsBitcode(files))))
  ) {
    return findInJson(database, settings);
  }
  if (files.length === 0) {
    throw new UserError(
      `${folder} holds no compile_commands.json, objects or bitcode. Choose the folder of a build, an archive or a program.`,
    );
  }
  return findInFiles(files, folder, settings);
}

/** Objects and bitcode, less any corpus that was extracted into the folder before. */
async function filesUnder(folder: string, signal: AbortSignal): Promise<string[]> {
  signal.throwIfAborted();
  const entries = await readdir(folder, { withFileTypes: true });
  if (entries.some(({ name }) => name === DESCRIPTION_FILE)) return [];
  const found: string[][] = [];
  for (const entry of entries) {
    const place = path.join(folder, entry.name);
    if (entry.isDirectory()) found.push(entry.name === '.git' ? [] : await filesUnder(place, signal));
    else if (BUILT.test(entry.name) && (entry.isFile() || entry.isSymbolicLink())) found.push([place]);
  }
  return found.flat().sort();
}

async function anyEmbedsBitcode(files: string[]): Promise<boolean> {
  for (const file of files.slice(0, OBJECTS_TO_TRY)) {
    const bytes = await ifPresent(readFile(file));
    if (bytes?.includes('.llvmcmd') || bytes?.includes('__cmdline')) return true;
  }
  return false;
}

async function findInFiles(files: string[], base: string, settings: ExtractSettings): Promise<Found> {
  const top = commonFolder(base, files);
  const found: Found = { candidates: [], skipped: [] };
  for (const file of files) {
    if (!/\.(a|lo)$/.test(file)) {
      found.candidates.push(builtFile(file, top, settings));
      continue;
    }
    const { candidates, skipped } = await findInContainer(file, top, settings);
    found.candidates.push(...candidates);
    found.skipped.push(...skipped);
  }
  return found;
}

async function findInCorpus(folder: string, { compiler, signal }: ExtractSettings): Promise<Found> {
  const { modules, problems, warnings } = await scanCorpus(folder, { compiler, signal });
  const concerns = warnings.map(({ message, modules: names }) => ({ message, names: new Set(names) }));
  const candidates = modules.map(({ name, bitcode, flags, thinltoIndex }): Candidate => ({
    name,
    async writeBitcode(stem, warn) {
      for (const { message, names } of concerns) if (names.has(name)) warn(message);
      await copyFile(bitcode, `${stem}.bc`);
      return { flags, thinltoIndex };
    },
  }));
  return { candidates, skipped: problems };
}
