import { existsSync } from 'node:fs';
import { cp, mkdir, rename } from 'node:fs/promises';
import path from 'node:path';
import { lock } from 'proper-lockfile';
import { findCompiler } from '../../electron/compiler/toolchain';
import { writeJson } from '../../electron/files';
import { whittleOk } from './cli';

/** Among LevelDB's quickest modules to compile. Each has inlining decisions. */
export const SMALL_MODULES = [
  'db/builder.cc.o',
  'db/log_reader.cc.o',
  'db/log_writer.cc.o',
  'table/format.cc.o',
  'table/iterator.cc.o',
  'util/arena.cc.o',
  'util/bloom.cc.o',
  'util/coding.cc.o',
  'util/logging.cc.o',
  'util/status.cc.o',
];

/** The folder of the LevelDB sample. Test files share it, so copy it before changing it. */
export function leveldbCorpus(): Promise<string> {
  return cached('leveldb', async (folder) => {
    await whittleOk(['corpus', 'sample', 'leveldb', '--out', folder]);
  });
}

/** The folder of a corpus of `SMALL_MODULES`. Test files share it, so copy it before changing it. */
export async function smallCorpus(): Promise<string> {
  const leveldb = await leveldbCorpus();
  return cached('small', async (folder) => {
    const partial = `${folder}.partial`;
    for (const file of SMALL_MODULES.flatMap((name) => [`${name}.bc`, `${name}.cmd`])) {
      await cp(path.join(leveldb, file), path.join(partial, file));
    }
    await writeJson(path.join(partial, 'corpus_description.json'), { has_thinlto: false, modules: SMALL_MODULES });
    await rename(partial, folder);
  });
}

async function cached(name: string, build: (folder: string) => Promise<void>): Promise<string> {
  const folder = path.resolve('node_modules/.cache/whittle/corpora', (await findCompiler()).identity, name);
  const isThere = () => existsSync(path.join(folder, 'corpus_description.json'));
  if (isThere()) return folder;
  await mkdir(path.dirname(folder), { recursive: true });
  const release = await lock(folder, { realpath: false, retries: { retries: 1200, factor: 1, minTimeout: 250 } });
  try {
    if (!isThere()) await build(folder);
  } finally {
    await release();
  }
  return folder;
}
