import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findCompiler } from '../../../../electron/compiler/toolchain';
import { formatCommand } from '../../../../electron/corpus/flags';
import { setUpRun } from '../../../../electron/runs/training/setup';
import { faultyClang } from '../../../support/faulty-clang';
import { tempFolder } from '../../../support/temp';
import { TINY_FLAGS, TINY_MODULES, tinyCorpus } from '../../../support/tiny-corpus';
import { tinyConfig, Trial } from '../../../support/trials';

const corpus = await tinyCorpus();
const trial = new Trial(tinyConfig(corpus, { steps: 1 }));
await trial.finish();
const [config, compiler] = [await trial.run.config(), await findCompiler()];
const check = (folder = corpus) =>
  setUpRun(trial.run, { ...config, corpora: [{ path: folder }] }, compiler, new AbortController().signal);

test.each([
  ['bitcode', 'b.o.bc', readFileSync(path.join(corpus, 'a.o.bc')), /1 of the run's modules has changed, such as b\.o/],
  ['command', 'c.o.cmd', formatCommand([...TINY_FLAGS, '-Os']), /has changed, such as c\.o/],
  ['order', 'corpus_description.json', JSON.stringify({ modules: TINY_MODULES.toReversed() }), /order of 4/],
  ['list', 'corpus_description.json', JSON.stringify({ modules: TINY_MODULES.slice(1) }), /lost 1 of .*, such as a\.o/],
])('a changed %s is noticed', async (_what, name, content, message) => {
  const file = path.join(corpus, name);
  const original = readFileSync(file);
  writeFileSync(file, content);
  await expect(check().finally(() => writeFileSync(file, original))).rejects.toThrow(message);
  expect((await check()).modules).toHaveLength(4);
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
  await trial.finish('--steps', '2');
  expect((await trial.run.metrics()).map(({ step }) => step)).toEqual([0, 1, 2]);
});
