import { readFileSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { risksOfCompiler } from '../../../electron/compiler/named-compiler';
import { grantConsent } from '../../../electron/consent';
import type { CorpusModule } from '../../../electron/corpus/module';
import { scanCorpus } from '../../../electron/corpus/scan';
import { intoBatches } from '../../../electron/rollouts/batches';
import type { Rollout } from '../../../electron/rollouts/job';
import { withWorkers } from '../../../electron/rollouts/workers';
import { smallCorpus } from '../../support/corpora';
import { faultyClang } from '../../support/faulty-clang';
import { tinyCorpus } from '../../support/tiny-corpus';
import { constantPolicy } from '../policy/constant-policy';
import { evenPolicy, observeSmallCorpus } from '../policy/test-policies';

const never = new AbortController().signal;

test('only small modules with one command share a clang, and no core is left without a batch', () => {
  const module = (name: string, more: Partial<CorpusModule> = {}, ...flags: string[]) => ({
    name,
    bitcode: name,
    bitcodeBytes: 100,
    flags: ['-cc1', '-emit-obj', '-main-file-name', name, ...flags],
    ...more,
  });
  const names = (modules: CorpusModule[], cores: number) =>
    intoBatches(modules, cores).map((batch) => batch.map(({ name }) => name).join(''));
  const alike = [...'abcd'].map((name) => module(name));
  const others = [
    module('L', { bitcodeBytes: 1e6 }),
    module('O', {}, '-O2'),
    module('T', { thinltoIndex: 'index' }),
    module('S', {}, '-fsanitize=address'),
    module('Z', {}, '-fsanitize=address'),
  ];
  expect(names([...alike, ...others], 1)).toEqual(['L', 'abcd', 'O', 'T', 'S', 'Z']);
  expect(names(alike, 2)).toEqual(['ab', 'cd']);
  expect(names(alike, 8)).toEqual([...'abcd']);
});

test('a batch gives each module the object and the decisions of a compile of its own, and caches them', async () => {
  const [clang, { modules }] = [await faultyClang(), await scanCorpus(await smallCorpus())];
  await grantConsent(await risksOfCompiler(clang.path));
  const policy = evenPolicy(await observeSmallCorpus(), [8]);
  const actor = { kind: 'greedy', policy } as const;
  const settings = { problem: 'inlining', clang: clang.path, jobs: 1 } as const;
  const [plain, alone] = (await withWorkers({ ...settings, cache: false }, never, (workers) =>
    Promise.all(
      [{ kind: 'plain' } as const, actor].map((each) =>
        Promise.all(modules.map((module) => workers.rollout(module, each))),
      ),
    ),
  )) as Rollout[][];

  clang.inject('*', 'echo >> "$here/starts"');
  await withWorkers(settings, never, async (workers) => {
    const batched = (await Promise.all([...workers.sizes(modules), ...workers.sizes(modules, policy)])) as Rollout[];
    expect(batched.map(({ object }) => object)).toEqual([...plain, ...alone].map(({ object }) => object));
    const cached = (await Promise.all(modules.map((module) => workers.rollout(module, actor)))) as Rollout[];
    expect(cached.map(({ logits }) => logits)).toEqual(alone.map(({ logits }) => logits));
  });
  expect(readFileSync(path.join(clang.folder, 'starts'))).toHaveLength(4);
});

test('a module that fails in a batch is named, and costs no other its result', async () => {
  const { modules } = await scanCorpus(await tinyCorpus());
  truncateSync(modules[1].bitcode, 600);
  const results = await withWorkers({ problem: 'inlining', jobs: 1 }, never, (workers) =>
    Promise.all(workers.sizes(modules, constantPolicy(true))),
  );
  expect(results.map(({ ok }) => ok)).toEqual([true, false, true, true]);
  expect(results[1]).toMatchObject({ reproducer: expect.stringContaining('b.o.bc') });
});
