import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { run } from '../../../electron/compiler/subprocess';
import { findTool } from '../../../electron/compiler/toolchain';
import { buildSample } from '../../../electron/corpus/samples/samples';
import { LIBRARIES } from '../../../electron/corpus/samples/sources';
import { fetchTarball } from '../../../electron/corpus/samples/tarball';
import { scanCorpus } from '../../../electron/corpus/scan';
import { whittleOk } from '../../support/cli';
import { leveldbCorpus } from '../../support/corpora';
import { tempFolder } from '../../support/temp';
import { compiledSize, compiler, textOf } from './fixtures';

it("has LevelDB's 37 modules and its licence, and is not built twice", async () => {
  const root = await leveldbCorpus();
  const { modules, problems, warnings } = await scanCorpus(root, { compiler });
  expect([modules.length, problems, warnings]).toEqual([37, [], []]);
  expect(readFileSync(path.join(root, 'source/LICENSE'), 'utf8')).toContain('The LevelDB Authors');
  expect(await whittleOk(['corpus', 'sample', 'leveldb', '--out', root])).toBe(`37 modules in ${root}`);
});

it('compiles a module to the size that its source compiles to', async () => {
  const root = await leveldbCorpus();
  const [module] = (await scanCorpus(root, { subset: ['db/log_reader.cc.o'] })).modules;
  const object = path.join(tempFolder(), 'direct.o');
  const { flags, platformFlags } = LIBRARIES.leveldb;
  const args = [...flags, ...(platformFlags[process.platform] ?? []), '-Oz', '-c', 'db/log_reader.cc', '-o', object];
  await run(await findTool(compiler, 'clang++'), args, { cwd: path.join(root, 'source') });
  expect(await compiledSize(module)).toBe(textOf(object));
});

it('fetches and builds zstd', async () => {
  const out = tempFolder();
  expect(await whittleOk(['corpus', 'sample', 'zstd', '--out', out])).toBe(`26 modules in ${out}`);
  expect(readdirSync(path.join(out, 'source'))).toEqual(expect.arrayContaining(['COPYING', 'LICENSE']));
});

it('refuses a tarball that is not the pinned one', async () => {
  await expect(fetchTarball({ ...LIBRARIES.zstd, integrity: LIBRARIES.re2.integrity })).rejects.toThrow(
    /not the one that Whittle pins/,
  );
});

it("finds RE2's 33 sources, and leaves nothing behind when cancelled", async () => {
  const out = path.join(tempFolder(), 're2');
  const controller = new AbortController();
  let total = 0;
  const building = buildSample(
    { name: 're2', out, compiler },
    {
      signal: controller.signal,
      report(progress) {
        total = progress.total;
        if (progress.activity.startsWith('Compiling')) setTimeout(() => controller.abort(), 100);
      },
    },
  );
  await expect(building).rejects.toThrow(/aborted/);
  expect([total, existsSync(out)]).toEqual([33, false]);
});
