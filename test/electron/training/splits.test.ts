import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { findCompiler } from '../../../electron/compiler/toolchain';
import { loadCorpora } from '../../../electron/corpus/corpora';
import { formatCommand } from '../../../electron/corpus/flags';
import { sourceFileName } from '../../../electron/corpus/bitcode-records';
import { writeJson } from '../../../electron/files';
import { createRun } from '../../../electron/library/create-run';
import { runConfigSchema } from '../../../electron/training/folder/config-schema';
import { RunFolder } from '../../../electron/training/folder/run-folder';
import { setUpRun } from '../../../electron/training/setup';
import { assignSplits } from '../../../electron/training/splits';
import { type RunConfigInput } from '../../../shared/run-config';
import { whittleOk } from '../../support/cli';
import { manyModules } from '../../support/many-modules';
import { tempFolder } from '../../support/temp';
import { TINY_FLAGS } from '../../support/tiny-corpus';
import { tinyConfig, Trial } from '../../support/trials';

const compiler = await findCompiler();
const sources = path.join(tempFolder(), 'my sources');
const NAMES = ['a/util.c', 'b/util.c', 'a/é.c', 'a/x.c', 'b/y.c'];
for (const name of NAMES) {
  mkdirSync(path.dirname(path.join(sources, name)), { recursive: true });
  writeFileSync(path.join(sources, name), '__asm__("nop"); int f(int x) { return x * N; }');
}

/** Each source in each configuration, named by its whole path or from a build folder. */
async function builtAs(configurations: Record<string, string[]>) {
  const [corpus, modules] = [tempFolder(), [] as string[]];
  for (const [configuration, flags] of Object.entries(configurations)) {
    for (const [index, name] of NAMES.entries()) {
      const [module, source] = [
        `${configuration}-${index}.o`,
        configuration === 'static' ? `../${name}` : path.join(sources, name),
      ];
      const args = ['-c', '-emit-llvm', ...flags, source, '-o', path.join(corpus, `${module}.bc`)];
      await execa(compiler.path, args, { cwd: path.join(sources, 'a') });
      expect(sourceFileName(path.join(corpus, `${module}.bc`))).toBe(source);
      writeFileSync(path.join(corpus, `${module}.cmd`), formatCommand(TINY_FLAGS));
      modules.push(module);
    }
  }
  await writeJson(path.join(corpus, 'corpus_description.json'), { modules });
  return { path: corpus };
}

test('copies of one source share a split, within a corpus and across corpora', async () => {
  const corpora = [
    await builtAs({ debug: ['-DN=2', '-g'], static: ['-DN=3', '-Oz'] }),
    await builtAs({ mac: ['-DN=4', '--target=arm64-apple-macos12'] }),
  ];
  const { modules } = await loadCorpora(corpora, compiler);
  for (const splitSeed of [0, 1, 2]) {
    const assigned = assignSplits(modules, runConfigSchema.parse({ corpora, splitSeed }));
    const splits = NAMES.map((_, index) =>
      [...new Set(assigned.filter(({ name }) => name.endsWith(`-${index}.o`)).map(({ split }) => split))].join(),
    );
    expect(splits.sort()).toEqual(['test', 'train', 'train', 'train', 'validation']);
  }
  const whole = runConfigSchema.parse({ sampler: 'whole', corpora: [{ ...corpora[0], subset: ['debug-0.o'] }] });
  const names = assignSplits((await loadCorpora(whole.corpora, compiler, true)).modules, whole).map(({ name }) => name);
  expect([names.length, names.includes('static-0.o')]).toEqual([9, false]);
});

test('no ancestor has seen a test module, through checkpoints, exports and copies', async () => {
  const corpus = await manyModules(20);
  const parent = new Trial(tinyConfig(corpus, { steps: 1, learner: 'es', validationShare: 0.2, testShare: 0.2 }));
  await parent.finish();
  const exported = tempFolder();
  await whittleOk(['export', parent.run.root, '--out', exported]);
  const fork = async (initialPolicy: string, settings: Partial<RunConfigInput>) => {
    const config = runConfigSchema.parse({ corpora: [{ path: corpus }], initialPolicy, ...settings });
    const run = new RunFolder(
      (await createRun(config, { version: 1, name: 'fork', notes: '', colour: '#000000' })).root,
    );
    await setUpRun(run, await run.config(), compiler);
    cpSync(parent.run.checkpoint(0), run.checkpoint(0), { recursive: true });
    return run;
  };
  const namesIn = async (run: RunFolder, split: string) =>
    (await run.setup())!.modules.filter((module) => module.split === split).map(({ name }) => name);

  for (const from of [parent.run.checkpoint(1), exported]) {
    const child = await fork(from, { splitSeed: 7 });
    expect(await namesIn(child, 'test')).toEqual(await namesIn(parent.run, 'test'));
    expect(await namesIn(child, 'train')).toEqual(await namesIn(parent.run, 'train'));
  }
  // The child never sees most of what its parent trained on.
  const child = await fork(exported, {
    corpora: [{ path: corpus, subset: (await namesIn(parent.run, 'train')).slice(0, 2) }],
  });
  const grandchild = await fork(child.checkpoint(0), { splitSeed: 9 });
  expect(await namesIn(grandchild, 'test')).toEqual(await namesIn(parent.run, 'test'));
  expect((await grandchild.setup())?.knowsAncestors).toBe(true);
  expect((await (await fork(path.resolve('test/fixtures/policies/v1-inlining'), {})).setup())?.knowsAncestors).toBe(
    false,
  );
});

test('a large corpus is compiled only as far as it is used, and each figure says how large its sample is', async () => {
  const trial = new Trial(
    tinyConfig(await manyModules(600), {
      steps: 1,
      learner: 'es',
      testShare: 0.2,
      sampleMegabytes: 0.01,
      cache: false,
      jobs: 2,
    }),
  );
  const { stdout } = await trial.finish();
  expect((await trial.run.status()).compiles).toBeLessThan(150);
  expect(stdout).toContain('validation (a sample of 8 of 150 modules)');
  expect(stdout).toContain('test (a sample of 8 of 120 modules)');
  expect(await whittleOk(['export', trial.run.root, '--out', tempFolder()])).toContain(
    'On test (a sample of 8 of 120 modules;',
  );
});
