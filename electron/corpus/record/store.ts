// Every write to a recorded corpus. The commands of a parallel build take turns.
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { lock } from 'proper-lockfile';
import { UserError } from '../../../shared/errors';
import { hash } from '../../file-identity';
import { ifPresent, writeJson, writeWhole } from '../../files';
import { DESCRIPTION_FILE } from '../description';
import { uniqueNamer } from '../extract/names';
import { formatCommand } from '../flags';
import {
  type Compile,
  contentsOf,
  copyFileOf,
  indexFile,
  isRecorded,
  LTO_COMMAND,
  modulesIn,
  programFile,
  programNames,
  type ProgramRecord,
  readCompiles,
  readProgram,
  type RecordedInput,
  recordingPath,
} from '../recording';
import { isWithin } from './build-folder';
import type { Session } from './session';

const WAIT_FOR_TURN = { retries: 12_000, factor: 1, minTimeout: 10, maxTimeout: 20, randomize: true };

export interface NewModule {
  /** The name that it gets unless another module has it. */
  name: string;
  compile: Omit<Compile, 'directory' | 'buildFolder'>;
  bitcode: Buffer;
  flags: string[];
  ltoFlags: string[] | undefined;
}

type Origin = Pick<Compile, 'directory' | 'output'> & { source?: string };

export function requireRecordable(root: string): void {
  // Of the two, the description is written last.
  if (existsSync(path.join(root, DESCRIPTION_FILE)) && !isRecorded(root))
    throw new UserError(`${root} holds a corpus that was not recorded. Record into a folder of its own.`);
}

/** Adds a module, or replaces the one that the same compile made before. Gives its name. */
export function storeModule(session: Session, module: NewModule): Promise<string> {
  const { root } = session;
  return inTurn(root, async () => {
    const compiles = await readCompiles(root);
    const compile = {
      directory: storedPath(root, session.directory),
      buildFolder: storedPath(root, session.buildFolder),
      ...module.compile,
    };
    const name = nameAmong(root, compiles, module.name, compile);
    const stem = path.join(root, name);
    await writeWhole(`${stem}.cmd`, formatCommand(module.flags));
    await (module.ltoFlags
      ? writeWhole(stem + LTO_COMMAND, formatCommand(module.ltoFlags))
      : rm(stem + LTO_COMMAND, { force: true }));
    await writeWhole(`${stem}.bc`, module.bitcode);
    await describe(root, compiles.set(name, compile));
    return name;
  });
}

/** Adds or replaces a program. `copies` are the files that it needs, by their hashes. */
export function storeProgram(
  { root, directory }: Session,
  wanted: string,
  program: Pick<ProgramRecord, 'output' | 'link'>,
  copies: ReadonlyMap<string, Buffer>,
): Promise<void> {
  return inTurn(root, async () => {
    const programs = await readPrograms(root);
    const record: ProgramRecord = { version: 1, directory: storedPath(root, directory), ...program };
    const name = nameAmong(root, programs, wanted, record);
    const replaced = programs.get(name);
    for (const [key, bytes] of copies)
      if (!existsSync(copyFileOf(root, key))) await writeWhole(copyFileOf(root, key), bytes);
    await writeJson(programFile(root, name), record);
    if (replaced) await prune(root, [...programs.set(name, record).values()].flatMap(inputsOf));
  });
}

/** Forgets the program that was linked to `output`, if there is one. */
export async function dropProgram({ root, directory }: Session, output: string): Promise<void> {
  for (const [name, record] of await readPrograms(root)) {
    if (path.resolve(root, record.directory, record.output) === path.resolve(directory, output))
      await rm(programFile(root, name), { force: true });
  }
}

/** Keeps a profile, and gives its path from the corpus. */
export async function storeProfile(root: string, bytes: Buffer): Promise<string> {
  const file = recordingPath(root, 'profiles', hash(bytes));
  if (!existsSync(file)) await writeWhole(file, bytes);
  return path.relative(root, file);
}

/** Removes the copies that no program needs, and such modules once their source and object are gone. */
async function prune(root: string, inputs: RecordedInput[]): Promise<void> {
  const needed = new Set(contentsOf(inputs).flatMap((content) => ('copy' in content ? content.copy : [])));
  for (const key of (await ifPresent(readdir(copyFileOf(root, '')))) ?? [])
    if (!needed.has(key)) await rm(copyFileOf(root, key));

  const linked = new Set(modulesIn(inputs));
  const compiles = await readCompiles(root);
  const isGone = ({ directory, source, output }: Compile): boolean =>
    [source, output].every((file) => !existsSync(path.resolve(root, directory, file)));
  const gone = [...compiles].filter(([name, compile]) => !linked.has(name) && isGone(compile)).map(([name]) => name);
  if (gone.length === 0) return;
  for (const name of gone) compiles.delete(name);
  await describe(root, compiles);
  const files = gone.flatMap((name) => ['.bc', '.cmd', LTO_COMMAND].map((suffix) => path.join(root, name + suffix)));
  for (const file of files.filter((place) => isWithin(root, place))) await rm(file, { force: true });
}

/** A damaged record is the scan's to report, and a new link may be its cure. */
async function readPrograms(root: string): Promise<Map<string, ProgramRecord>> {
  const programs = new Map<string, ProgramRecord>();
  for (const name of await programNames(root))
    await readProgram(root, name).then(
      (record) => programs.set(name, record),
      () => undefined,
    );
  return programs;
}

function inputsOf({ link }: ProgramRecord): RecordedInput[] {
  return 'inputs' in link ? link.inputs : [];
}

async function describe(root: string, compiles: Map<string, Compile>): Promise<void> {
  const modules = [...compiles.keys()].sort();
  await writeJson(indexFile(root), {
    version: 1,
    modules: Object.fromEntries(modules.map((name) => [name, compiles.get(name)])),
  });
  await writeJson(path.join(root, DESCRIPTION_FILE), { has_thinlto: false, modules });
}

/** The name of the entry with the same source and output, or of its like in a build folder that is gone, or else a new one. */
function nameAmong(root: string, entries: ReadonlyMap<string, Origin>, wanted: string, origin: Origin): string {
  const resolve = (entry: Origin, file: string | undefined): string | undefined =>
    file && path.resolve(root, entry.directory, file);
  const isSame = (entry: Origin, field: 'source' | 'output'): boolean =>
    resolve(entry, entry[field]) === resolve(origin, origin[field]);
  for (const [name, entry] of entries) if (isSame(entry, 'output') && isSame(entry, 'source')) return name;
  const namesake = entries.get(wanted);
  if (namesake && isSame(namesake, 'source') && !existsSync(path.resolve(root, namesake.directory))) return wanted;
  const unique = uniqueNamer();
  for (const name of entries.keys()) unique(name);
  return unique(wanted);
}

/** What lies in the corpus moves with it. */
function storedPath(root: string, folder: string): string {
  return isWithin(root, folder) ? path.relative(root, folder) : folder;
}

async function inTurn<T>(root: string, write: () => Promise<T>): Promise<T> {
  await mkdir(recordingPath(root), { recursive: true });
  let lost: Error | undefined;
  const release = await lock(indexFile(root), {
    realpath: false,
    retries: WAIT_FOR_TURN,
    onCompromised: (error) => (lost = error),
  });
  try {
    const result = await write();
    if (lost) throw lost;
    return result;
  } finally {
    if (!lost) await release();
  }
}
