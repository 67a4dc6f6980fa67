import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findCompiler } from '../../../electron/compiler/toolchain';
import { formatCommand } from '../../../electron/corpus/flags';
import { inspectModule } from '../../../electron/inspection/inspect-module';
import { setUpRun } from '../../../electron/training/setup';
import { faultyClang } from '../../support/faulty-clang';
import { tempFolder } from '../../support/temp';
import { TINY_FLAGS, TINY_MODULES, tinyCorpus } from '../../support/tiny-corpus';
import { tinyConfig, Trial } from '../../support/trials';

const corpus = await tinyCorpus();
const trial = new Trial(tinyConfig(corpus, { steps: 1 }));
await trial.finish();
const [config, compiler] = [await trial.run.config(), await findCompiler()];
const check = (folder = corpus) => setUpRun(trial.run, { ...config, corpora: [{ path: folder }] }, compiler);

test.each([
  [
    'bitcode',
    'b.o.bc',
    readFileSync(path.join(corpus, 'a.o.bc')),
    /bitcode of 1 of the run's modules has changed, such as b\.o/,
  ],
  ['command', 'c.o.cmd', formatCommand([...TINY_FLAGS, '-Os']), /command of 1 .*, such as c\.o/],
  ['order', 'corpus_description.json', JSON.stringify({ modules: TINY_MODULES.toReversed() }), /order of 4/],
  ['list', 'corpus_description.json', JSON.stringify({ modules: TINY_MODULES.slice(1) }), /lost 1 of .*, such as a\.o/],
])('a changed %s is noticed', async (_what, name, content, message) => {
  const file = path.join(corpus, name);
  const original = readFileSync(file);
  writeFileSync(file, content);
  await expect(check().finally(() => writeFileSync(file, original))).rejects.toThrow(message);
  expect((await check()).modules).toHaveLength(4);
});

test('the module screen does not show a changed module as the run compiled it', async () => {
  const [file, context] = [
    path.join(corpus, 'b.o.bc'),
    { signal: new AbortController().signal, report: () => undefined },
  ];
  const original = readFileSync(file);
  const inspect = (name: string) => inspectModule(trial.run, { module: { corpus: 0, name } }, context);
  writeFileSync(file, readFileSync(path.join(corpus, 'a.o.bc')));
  await expect(inspect('b.o')).rejects.toThrow('The bitcode of b.o has changed');
  expect((await inspect('c.o')).before).toBeGreaterThan(0);
  writeFileSync(file, original);
});

test('a compiler that is replaced under a run is named, and nothing is cached under its old identity', async () => {
  const clang = await faultyClang();
  const script = readFileSync(clang.path, 'utf8');
  writeFileSync(path.join(clang.folder, 'other'), `${script.replace('"$@"', '"$@" -O0')}# another\n`, { mode: 0o755 });
  // The compile in hand is already the other compiler's.
  clang.inject('*/c.o.bc*', 'if mv "$here/other" "$here/clang" 2> /dev/null; then exec "$clang" "$@" -O0; fi');
  const [swapped, calm] = [0, 1].map(() => new Trial(tinyConfig(corpus, { steps: 1 })));
  expect(await swapped.train('--clang', clang.path)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`The compiler ${clang.path} changed`),
  });
  writeFileSync(clang.path, script);
  await Promise.all([swapped.finish(), calm.finish('--no-cache')]);
  expect((await swapped.essence()).result).toEqual((await calm.essence()).result);
});

test('a corpus may move', async () => {
  const moved = path.join(tempFolder(), 'moved');
  renameSync(corpus, moved);
  expect((await check(moved).finally(() => renameSync(moved, corpus))).modules).toHaveLength(4);
});

test('another compiler is refused on resume and not stored, so the run goes on with its own', async () => {
  const refused = await trial.train('--steps', '2', '--clang', (await faultyClang()).path);
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('is another compiler') });
  expect(await trial.run.config()).toEqual(config);
  expect(await trial.run.status()).toMatchObject({ state: 'finished', step: 1 });
  await trial.finish('--steps', '2');
  expect((await trial.run.metrics()).map(({ step }) => step)).toEqual([0, 1, 2]);
});
