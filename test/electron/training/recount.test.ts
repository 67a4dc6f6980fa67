// Things are changed, removed and failed under a running experiment. Whatever it then reports is counted again with llvm-size.
import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findTool } from '../../../electron/compiler/toolchain';
import { loadPolicy } from '../../../electron/policy/policy-file';
import type { Totals } from '../../../shared/reward';
import { SPLITS } from '../../../shared/run-records';
import { sum } from '../../../shared/statistics';
import { whittle, whittleOk } from '../../support/cli';
import { advised, faultyClang } from '../../support/faulty-clang';
import { rolloutsOf } from '../../support/rollouts';
import { tempFolder } from '../../support/temp';
import { TINY_FLAGS, TINY_MODULES, tinyCorpus } from '../../support/tiny-corpus';
import { LEARNERS, tinyConfig, Trial } from '../../support/trials';

const [pristine, clang] = await Promise.all([tinyCorpus(), faultyClang()]);
const { compiler, modules, rollout } = await rolloutsOf(pristine);
const [llvmSize, object] = [await findTool(compiler, 'llvm-size'), path.join(tempFolder(), 'module.o')];
const textSize = async () => Number((await execa(llvmSize, [object])).stdout.split('\n')[1].trim().split(/\s/)[0]);

const baselines: Record<string, number> = {};
for (const name of TINY_MODULES) {
  await execa(compiler.path, [...TINY_FLAGS, '-x', 'ir', path.join(pristine, `${name}.bc`), '-o', object]);
  baselines[name] = await textSize();
}

async function sizesUnder(checkpoint: string) {
  const [policy, sizes] = [await loadPolicy(checkpoint), {} as Record<string, number>];
  for (const module of modules) {
    await rollout(module, { kind: 'greedy', policy }, { keepObjectAt: object });
    sizes[module.name] = await textSize();
  }
  return sizes;
}

/** Only the victim may be lacking, and then the total must say so. */
function expectRecount(totals: Totals, names: string[], sizes: Record<string, number>, victim: string) {
  const lacks = totals.failed + totals.leftOut;
  const counted = names.filter((name) => lacks === 0 || name !== victim);
  expect([totals.modules, lacks]).toEqual([counted.length, names.length - counted.length]);
  const [before, after] = [sum(counted.map((name) => baselines[name])), sum(counted.map((name) => sizes[name]))];
  const unchanged = totals.failed > 0 && after <= before ? baselines[victim] : 0;
  expect(totals.total).toMatchObject({ baseline: before + unchanged, policy: after + unchanged });
}

async function expectTrueFigures({ run }: Trial, victim: string) {
  const [result, setup, metrics] = [(await run.result())!, (await run.setup())!, await run.metrics()];
  const namesIn = (split: string) => setup.modules.filter((module) => module.split === split).map(({ name }) => name);
  for (const step of await run.checkpointSteps()) {
    const [sizes, { rows, totals }] = [await sizesUnder(run.checkpoint(step)), await run.moduleTable(step)];
    for (const { name, baseline } of rows) expect(baseline).toBe(baselines[name]);
    expectRecount(totals!.validation!, namesIn('validation'), sizes, victim);
    if (totals!.validation!.leftOut === 0)
      expect(metrics[step].validation_total).toBe(totals!.validation!.total.reward);
    if (step !== result.step) continue;
    for (const split of SPLITS) expectRecount(result.splits[split]!, namesIn(split), sizes, victim);
    expectRecount(result.corpora[0], TINY_MODULES, sizes, victim);
  }
  return result;
}

// Every run starts clang at least eight times, whatever its cache holds.
const situation = fc.record({
  victim: fc.constantFrom(...TINY_MODULES),
  learner: fc.constantFrom(...LEARNERS),
  compile: fc.integer({ min: 1, max: 8 }),
  cache: fc.boolean(),
});

/** A run whose clang runs the shell `code` from its `compile`th start on. `$n` counts the starts since then. */
function disturbed(
  { learner, compile, cache }: { learner: (typeof LEARNERS)[number]; compile: number; cache: boolean },
  code: (corpus: string) => string,
) {
  const corpus = path.join(tempFolder(), 'corpus');
  cpSync(pristine, corpus, { recursive: true });
  writeFileSync(path.join(clang.folder, 'starts'), '');
  clang.inject(
    '*.o.bc*',
    `echo >> "$here/starts"; n=$(($(wc -l < "$here/starts") - ${compile})); if [ $n -ge 0 ]; then ${code(corpus)}; fi`,
  );
  const trial = new Trial(tinyConfig(corpus, { learner, cache, steps: 2, testShare: 0.25 }));
  trial.env.WHITTLE_HOME = tempFolder();
  return { corpus, trial };
}

const other = (victim: string) => path.join(pristine, `${victim === 'a.o' ? 'd.o' : 'a.o'}.bc`);
const CHANGES: Record<string, (corpus: string, victim: string) => string> = {
  'its bitcode is replaced': (corpus, victim) => `cp ${other(victim)} ${corpus}/${victim}.bc`,
  'its command is changed': (corpus, victim) => `printf -- '-Os\\0' >> ${corpus}/${victim}.cmd`,
  'it is removed': (corpus, victim) => `rm ${corpus}/${victim}.bc`,
  'its corpus is moved away': (corpus) => `mv ${corpus} ${corpus}-away`,
};

test.each(Object.keys(CHANGES))('a run names a module when %s, and goes on once that is undone', async (change) => {
  await fc.assert(
    fc.asyncProperty(situation, async ({ victim, ...settings }) => {
      const { corpus, trial } = disturbed(settings, (folder) => `[ $n -gt 0 ] || ${CHANGES[change](folder, victim)}`);
      const { exitCode, stderr } = await trial.train('--clang', clang.path);
      expect(exitCode).toBe(1);
      expect(stderr).toMatch(
        new RegExp(`${corpus}/${change.includes('corpus') ? '.\\.o' : victim}\\.(bc|cmd), .* (changed|went missing)`),
      );
      clang.heal();
      if (existsSync(corpus)) cpSync(pristine, corpus, { recursive: true });
      else renameSync(`${corpus}-away`, corpus);
      await trial.finish();
      expect((await expectTrueFigures(trial, victim)).failures).toEqual([]);
    }),
    { seed: change.length, numRuns: 1, endOnFailure: true },
  );
});

test('bitcode that is changed and put back within one compile leaves no trace', async () => {
  await fc.assert(
    fc.asyncProperty(situation, async ({ victim, ...settings }) => {
      const { trial } = disturbed(
        { ...settings, compile: 1, cache: true },
        (corpus) => `case "$*" in */${victim}.bc*) if mkdir ${corpus}/once; then
      cp ${other(victim)} ${corpus}/${victim}.bc; "$clang" "$@"; cp ${pristine}/${victim}.bc ${corpus}; exit; fi 2> /dev/null ;; esac`,
      );
      await trial.finish('--clang', clang.path);
      expect((await expectTrueFigures(trial, victim)).failures).toEqual([]);
    }),
    { seed: 2, numRuns: 1, endOnFailure: true },
  );
});

test('when a module fails, for a while or for good, each total equals its recount or says what it lacks', async () => {
  const failing = fc.record({ underPolicyOnly: fc.boolean(), lasts: fc.constantFrom(8, 10_000) });
  let incomplete = 0;
  await fc.assert(
    fc.asyncProperty(situation, failing, async ({ victim, ...settings }, { underPolicyOnly, lasts }) => {
      const pattern = underPolicyOnly ? advised(`/${victim}`) : `*/${victim}.bc*`;
      const { trial } = disturbed(
        { ...settings, cache: false },
        () => `case "$*" in ${pattern}) [ $n -ge ${lasts} ] || exit 1 ;; esac`,
      );
      const { stdout } = await trial.finish('--clang', clang.path);
      const { failures } = await expectTrueFigures(trial, victim);
      const exported = await whittleOk(['export', trial.run.root, '--out', tempFolder()]);
      for (const report of [stdout, exported])
        expect(/failed on|It lacks/.test(report) && report.includes(victim)).toBe(failures.length > 0);
      if (lasts === 8) expect(failures).toEqual([]);
      incomplete += failures.length;
    }),
    {
      seed: 3,
      numRuns: 3,
      endOnFailure: true,
      examples: [
        [
          { victim: 'a.o', learner: 'es', compile: 1, cache: false },
          { underPolicyOnly: true, lasts: 10_000 },
        ],
      ],
    },
  );
  expect(incomplete).toBeGreaterThan(0);
});

test('evaluate counts a failed module as no saving, says so and fails', async () => {
  const policy = path.resolve('test/fixtures/policies/v1-inlining');
  clang.inject('*channel-base*', 'case "$*" in *batched*|*/b.o.bc*) exit 1 ;; esac');
  const { exitCode, stdout, stderr } = await whittle([
    'evaluate',
    '--policy',
    policy,
    '--corpus',
    pristine,
    '--clang',
    clang.path,
    '--no-cache',
    '--json',
  ]);
  const { total, linked, coverage } = JSON.parse(stdout);
  expect([exitCode, coverage.failed]).toEqual([1, 1]);
  expect(stderr).toContain('The policy failed on b.o');
  expectRecount({ ...coverage, total, linked }, TINY_MODULES, await sizesUnder(policy), 'b.o');
});

test('no recovery deletes a checkpoint', async () => {
  const trial = new Trial(tinyConfig(pristine, { steps: 1 }));
  await trial.finish();
  const stale = readFileSync(trial.run.file('state.json'));
  await trial.finish('--steps', '3');
  const [state, whole] = [readFileSync(trial.run.file('state.json')), await trial.essence()];
  for (const [damage, cause] of [
    [rmSync, 'is missing'],
    [(file: string) => writeFileSync(file, stale), 'is from step 1'],
  ] as const) {
    damage(trial.run.file('state.json'));
    expect(await trial.train('--steps', '4')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(cause) });
    writeFileSync(trial.run.file('state.json'), state);
    expect(await trial.essence()).toEqual(whole);
  }
});
