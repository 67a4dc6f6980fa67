import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import type { BundleOutcome } from '../../../shared/bundle';
import type { CallContext } from '../../../shared/call';
import { messageOf, UserError } from '../../../shared/errors';
import { isActive } from '../../../shared/run-summary';
import { findCompiler, surveyCompilers } from '../../compiler/toolchain';
import { isWithin } from '../../corpus/record/build-folder';
import { ifPresent, withFolderBeside } from '../../files';
import { readLabels, writeLabels } from '../../training/folder/labels';
import { corpusFolders } from '../../training/folder/missing-corpora';
import { RunFolder } from '../../training/folder/run-folder';
import { restate } from '../trainers';
import { extractArchive, TOP_FOLDER } from './archive';
import { isLocalFile, withoutLocalSettings } from './contents';

/** Makes `out` the bundle's run, whole or not at all. Nothing of the bundle is run, and the run does not start. */
export async function unpackRun(bundle: string, out: string, context: CallContext): Promise<BundleOutcome> {
  const [file, root] = [path.resolve(bundle), path.resolve(out)];
  if (!(await ifPresent(stat(file)))?.isFile())
    throw new UserError(`${file} is not a file. Name one that "whittle bundle" made.`);
  if (existsSync(root) && !((await stat(root)).isDirectory() && (await readdir(root)).length === 0))
    throw new UserError(`${root} is not empty. Choose a new folder for the run.`);
  return withFolderBeside(root, async (scratch) => {
    const run = new RunFolder(path.join(scratch, TOP_FOLDER));
    await mkdir(run.root);
    await extractArchive(file, run.root, context);
    const notes = await settle(run).catch((error: unknown) => {
      throw new UserError(`${file} holds no usable run. ${messageOf(error).replaceAll(scratch + path.sep, '')}`);
    });
    await rename(run.root, root);
    return { path: root, notes };
  });
}

async function settle(run: RunFolder): Promise<string[]> {
  for (const name of (await readdir(run.root)).filter(isLocalFile)) await rm(run.file(name), { recursive: true });
  const config = withoutLocalSettings(await run.config());
  const inputs = [...corpusFolders(config), config.initialPolicy, config.vocabulary];
  const outside = inputs.find((place) => place !== undefined && !isWithin(run.root, place));
  if (outside !== undefined) throw new UserError(`Its config names ${outside}, which lies outside it.`);

  // The queue would start a sweep's waiting run unasked.
  const labels = await readLabels(run.root);
  if (labels) await writeLabels(run.root, { ...labels, sweep: undefined });
  const status = await run.status();
  if (isActive({ status }) || status.state === 'interrupted') await restate(run, 'paused', 'Paused');

  const first = (await run.setup())?.compiler;
  const same = (await surveyCompilers()).find(({ identity }) => first && identity === first.identity);
  const isDefault = (await findCompiler().catch(() => undefined))?.identity === first?.identity;
  await run.storeConfig({ ...config, clang: isDefault ? undefined : same?.path });
  if (!first || same || isDefault) return [];
  return [
    `This machine lacks the run's build of clang ${first.version}. You can inspect, export and fork the run. Resuming it, or getting the same figures again, takes that build.`,
  ];
}
