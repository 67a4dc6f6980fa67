import { existsSync } from 'node:fs';
import { constants, copyFile, mkdir, rename, stat } from 'node:fs/promises';
import path from 'node:path';
import type { BundleOutcome } from '../../../shared/bundle';
import type { CallContext } from '../../../shared/call';
import { countOf } from '../../../shared/corpus';
import { messageOf, UserError } from '../../../shared/errors';
import type { CorpusChoice, RunConfig } from '../../../shared/run-config';
import { DESCRIPTION_FILE } from '../../corpus/description';
import { isWithin } from '../../corpus/record/build-folder';
import { withFolderBeside, writeJson } from '../../files';
import { VOCABULARY_FILE } from '../../policy/vocabulary';
import { requireCorpora } from '../../training/folder/missing-corpora';
import type { RunFolder } from '../../training/folder/run-folder';
import { copiedAs, copierOf, INITIAL_POLICY } from '../create-run';
import { SizeLimit, TOP_FOLDER, writeArchive } from './archive';
import { contentsOfCorpus, filesBelow, isLocalFile, withoutLocalSettings } from './contents';

const CORPORA = 'corpora';

/** The files of a bundle, by their names in it, before any is copied. */
interface Packing {
  folder: string;
  copies: Map<string, string>;
  notes: string[];
}

/** Writes the run with its corpora and its initial policy inside it, and with paths that hold wherever it is unpacked. */
export async function packRun(run: RunFolder, out: string, context: CallContext): Promise<BundleOutcome> {
  const [file, config] = [path.resolve(out), await run.config()];
  if (existsSync(file)) throw new UserError(`${file} exists. Name a new file for the bundle.`);
  if ((await run.status()).state === 'running') throw new UserError(`${run.root} is training. Pause it first.`);
  requireCorpora(run, config);
  const copies = new Map<string, string>();
  for (const own of await filesBelow(run.root)) {
    const name = path.relative(run.root, own);
    const [top] = name.split(path.sep);
    if (!isLocalFile(top) && ![CORPORA, INITIAL_POLICY, 'config.json'].includes(top)) copies.set(name, own);
  }
  return withFolderBeside(file, async (scratch) => {
    const packing: Packing = { folder: path.join(scratch, TOP_FOLDER), copies, notes: [] };
    await writeJson(path.join(packing.folder, 'config.json'), await addInputs(packing, config));
    await copyAll(packing, context);
    context.report({ activity: 'Compressing', done: 0, total: 0 });
    await writeArchive(scratch, path.join(scratch, 'bundle'), context.signal);
    await rename(path.join(scratch, 'bundle'), file);
    return { path: file, notes: packing.notes };
  });
}

/** Gives the config that names them. */
async function addInputs(packing: Packing, config: RunConfig): Promise<RunConfig> {
  const { corpora, testCorpora, initialPolicy, vocabulary, rewardCommand } = config;
  const choices = [...corpora, ...(testCorpora ?? []).map((folder) => ({ path: folder }))];
  const places: string[] = [];
  for (const choice of choices)
    places.push(await addCorpus(packing, choice, places.length, config.sampler === 'whole'));
  if (initialPolicy !== undefined) {
    // Only a run that has yet to take its first step needs it to go on.
    await copierOf(initialPolicy, config).then(
      (copy) => copy(path.join(packing.folder, INITIAL_POLICY)),
      (error) =>
        packing.notes.push(`The initial policy is not packed, so the run cannot be repeated: ${messageOf(error)}`),
    );
  }
  if (vocabulary !== undefined) {
    if (existsSync(vocabulary)) packing.copies.set(VOCABULARY_FILE, vocabulary);
    else packing.notes.push(`The vocabulary ${vocabulary} is gone, so the run cannot be repeated.`);
  }
  if (rewardCommand) packing.notes.push("The reward command's program and its files are not packed.");
  return {
    ...withoutLocalSettings(config),
    corpora: corpora.map((corpus, index) => ({ ...corpus, path: places[index] })),
    testCorpora: testCorpora && places.slice(corpora.length),
    initialPolicy: initialPolicy && copiedAs(initialPolicy),
    vocabulary: vocabulary && VOCABULARY_FILE,
  };
}

async function addCorpus(packing: Packing, choice: CorpusChoice, index: number, needsAll: boolean): Promise<string> {
  const { root, description, files } = await contentsOfCorpus(choice, needsAll);
  // A corpus goes by the name of its folder.
  const place = path.join(CORPORA, String(index), path.basename(root));
  await writeJson(path.join(packing.folder, place, DESCRIPTION_FILE), description);
  const outside: string[] = [];
  for (const file of files) {
    if (isWithin(root, path.resolve(file))) packing.copies.set(path.join(place, path.relative(root, file)), file);
    else outside.push(file);
  }
  if (outside.length > 0) {
    packing.notes.push(
      `The commands of ${path.basename(root)} name ${countOf(outside.length, 'file')} outside it, such as ${outside[0]}. The other machine needs the same there.`,
    );
  }
  return place;
}

/** Copies, since tar would store a corpus's hard and symbolic links as links. */
async function copyAll({ folder, copies }: Packing, { signal, report }: CallContext): Promise<void> {
  const limit = new SizeLimit();
  for (const file of copies.values()) {
    const fault = limit.add((await stat(file)).size);
    if (fault)
      throw new UserError(`The run cannot be bundled: ${fault}. Copy it and its corpus, and use "whittle relocate".`);
  }
  for (const [done, [name, file]] of [...copies].entries()) {
    signal.throwIfAborted();
    report({ activity: 'Gathering files', done, total: copies.size });
    await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    await copyFile(file, path.join(folder, name), constants.COPYFILE_FICLONE);
  }
}
