// Whittle's sizes against LLVM's own tools, with nothing of Whittle's on the other side.
import path from 'node:path';
import { expect, test } from 'vitest';
import { linkedSize } from '../../../electron/compiler/linked-size';
import { run } from '../../../electron/compiler/subprocess';
import { type Compiler, findCompiler } from '../../../electron/compiler/toolchain';
import type { CorpusModule } from '../../../electron/corpus/module';
import { LIBRARIES } from '../../../electron/corpus/samples/sources';
import { scanCorpus } from '../../../electron/corpus/scan';
import type { Rollout } from '../../../electron/rollouts/job';
import { withWorkers } from '../../../electron/rollouts/workers';
import { sum } from '../../../shared/statistics';
import { leveldbCorpus } from '../../support/corpora';
import { llvmSizes, textAfterLld } from '../../support/link';
import { tempFolder } from '../../support/temp';
import { findClang19 } from '../../support/tools';
import { extract, folderWith } from '../corpus/fixtures';

const clang19 = await findClang19();

async function expectEchoEqualsPlain(compiler: Compiler, modules: CorpusModule[]) {
  const folder = tempFolder();
  const objects = modules.map((_, index) => path.join(folder, `${index}.o`));
  for (const [index, { flags, bitcode }] of modules.entries()) {
    await run(compiler.path, [...flags, '-x', 'ir', bitcode, '-o', objects[index]]);
  }
  const settings = { problem: 'inlining', clang: compiler.path, cache: false, jobs: 2 } as const;
  const echoes = (await withWorkers(settings, new AbortController().signal, (workers) =>
    Promise.all(modules.map((module) => workers.rollout(module, { kind: 'heuristic' }))),
  )) as Rollout[];

  expect(echoes.filter(({ ok }) => !ok)).toEqual([]);
  expect(echoes.map(({ object }) => object.text)).toEqual(await llvmSizes(objects));
  // Equal sizes would say nothing if clang had never asked, or had always been given one answer.
  const actions = echoes.flatMap(({ trajectory }) => [...trajectory.actions]);
  expect(sum(actions)).toBeGreaterThan(20);
  expect(actions.length - sum(actions)).toBeGreaterThan(20);
  return { objects, summaries: echoes.map(({ object }) => object) };
}

test("echoing the heuristic gives every LevelDB module llvm-size's plain -Oz size, and the link that of lld's executable", async () => {
  const { modules } = await scanCorpus(await leveldbCorpus());
  expect(modules).toHaveLength(37);
  const compiler = await findCompiler();
  const { objects, summaries } = await expectEchoEqualsPlain(compiler, modules);

  if (process.platform !== 'linux') return;
  // Only the padding between sections and between merged strings is not modelled.
  expect(Math.abs(linkedSize(summaries) - (await textAfterLld(objects)))).toBeLessThan(32);
});

test.skipIf(!clang19)("so it does on clang 19, which writes the heuristic's choice over another feature", async () => {
  const compiler = await findCompiler(clang19);
  const directory = path.join(await leveldbCorpus(), 'source');
  const flags = [...LIBRARIES.leveldb.flags, ...(LIBRARIES.leveldb.platformFlags[process.platform] ?? [])];
  const entries = ['db/log_reader.cc', 'table/block_builder.cc'].map((file) => ({
    directory,
    file,
    arguments: ['clang++', ...flags, '-Oz', '-c', file],
  }));
  const { modules } = await extract(folderWith({ 'compile_commands.json': JSON.stringify(entries) }), { compiler });
  expect(modules).toHaveLength(2);
  await expectEchoEqualsPlain(compiler, modules);
});
