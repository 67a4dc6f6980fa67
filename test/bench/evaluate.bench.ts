// `whittle evaluate` on LevelDB against clang alone on the same cores. `--smoke` takes one round of ten small modules.
import { cpSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { findCompiler } from '../../electron/compiler/toolchain';
import { scanCorpus } from '../../electron/corpus/scan';
import { savePolicy } from '../../electron/policy/policy-file';
import { shellQuote } from '../../shared/shell-quote';
import { quantile } from '../../shared/statistics';
import { constantPolicy } from '../electron/policy/constant-policy';
import { whittleOk } from '../support/cli';
import { leveldbCorpus, smallCorpus } from '../support/corpora';
import { tempFolder } from '../support/temp';
import type { Table } from './table';

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** A makefile that compiles each module `times` times, the largest first, so that no Node runs on clang's side. */
async function plainClang(corpus: string, times: number): Promise<() => Promise<unknown>> {
  const cwd = tempFolder();
  const clang = (await findCompiler()).path;
  const modules = (await scanCorpus(corpus)).modules.sort((a, b) => b.bitcodeBytes - a.bitcodeBytes);
  const jobs = modules.flatMap((module) => Array.from({ length: times }, () => module));
  const rules = jobs.map(
    ({ flags, bitcode }, job) => `${job}.o:\n\t${shellQuote([clang, ...flags, '-x', 'ir', bitcode])} -o $@\n`,
  );
  writeFileSync(path.join(cwd, 'Makefile'), `all: ${jobs.map((_, job) => `${job}.o`).join(' ')}\n${rules.join('')}`);
  return () => execa('make', ['-sB', `-j${availableParallelism()}`], { cwd });
}

export default async function evaluate(flags: string[]): Promise<Table> {
  const smoke = flags.includes('--smoke');
  const corpus = await (smoke ? smallCorpus() : leveldbCorpus());
  const cwd = tempFolder();
  await whittleOk(['train', '--corpus', await smallCorpus(), '--out', 'run', '--steps', '1'], { cwd });
  await whittleOk(['export', 'run', '--out', 'policy', '--step', '1'], { cwd });
  const evaluateIn = (home: string, policy: string, ...more: string[]) =>
    whittleOk(['evaluate', '--policy', policy, '--corpus', corpus, '--json', ...more], {
      cwd,
      env: { WHITTLE_HOME: home },
    });
  // A policy that never inlines fills the cache with the baselines, and with none of the trained policy's decisions.
  const warmHome = tempFolder();
  await savePolicy(path.join(cwd, 'never'), constantPolicy(false));
  await evaluateIn(warmHome, 'never');

  const cases = [
    {
      name: '`--no-cache`: each module with and without the policy',
      clang: await plainClang(corpus, 2),
      more: ['--no-cache'],
    },
    { name: 'a new policy, with the baselines cached: each module once', clang: await plainClang(corpus, 1), more: [] },
  ];
  const rows = [];
  for (const { name, clang, more } of cases) {
    const rounds = [];
    while (rounds.length < (smoke ? 1 : 7)) {
      const home = tempFolder();
      cpSync(warmHome, home, { recursive: true });
      rounds.push({ plain: await seconds(clang), whittle: await seconds(() => evaluateIn(home, 'policy', ...more)) });
    }
    rows.push({
      Case: name,
      'Plain clang, as many compiles (s)': quantile(
        rounds.map(({ plain }) => plain),
        0.5,
      ).toFixed(2),
      'whittle evaluate (s)': quantile(
        rounds.map(({ whittle }) => whittle),
        0.5,
      ).toFixed(2),
      Ratio: `${quantile(
        rounds.map(({ plain, whittle }) => whittle / plain),
        0.5,
      ).toFixed(2)}×`,
    });
  }
  return {
    title: 'Evaluating a policy on LevelDB, as medians. The targets are 1.1× with `--no-cache`, and 1.2×.',
    rows,
  };
}
