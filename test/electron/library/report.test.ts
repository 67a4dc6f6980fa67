import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { writeJson } from '../../../electron/files';
import { reportOn } from '../../../electron/library/report/report';
import { cellsOf } from '../../../shared/report/cells';
import { reportCsv } from '../../../shared/report/report-csv';
import { latexText, reportLatex } from '../../../shared/report/report-latex';
import type { RunConfigInput } from '../../../shared/run-config';
import { madeUpMetrics, recordedRun } from '../../support/recorded-run';
import { tempFolder } from '../../support/temp';
import { optionalProgram } from '../../support/tools';

const HOSTILE = '=a_b&c%d#e$f{g}~^\\input{x}--<é>"`[1]*中😀\n\nend';
const pdflatex = await optionalProgram('pdflatex');

/** A run with a made-up result. Its test project loses what its test modules save. */
async function finished(saved: number, config: Partial<RunConfigInput>, { baseline = 1000, failed = 0 } = {}) {
  const run = await recordedRun(path.join(tempFolder(), 'run'), madeUpMetrics(3), { cache: false, ...config });
  const change = (reward: number) => ({ baseline, policy: baseline * (1 - reward), reward });
  const totals = (reward: number) => ({ modules: 2, failed, total: change(2 * reward), linked: change(reward) });
  const row = (name: string, split: string, reward: number) => ({
    ...{ corpus: 0, name, split, best: 0, decisions: 1 },
    ...change(reward),
  });
  await writeJson(run.file('result.json'), {
    ...{ version: 1, step: 2, corpora: [], failures: [], all: totals(0.5) },
    splits: { train: totals(0.5), test: totals(saved) },
    rows: [row('trained', 'train', -0.9), row('won', 'test', 0.1), row('lost', 'test', -saved)],
    testProjects: [{ name: HOSTILE, totals: totals(-saved), wins: 0, worst: { name: 'm', reward: -0.3 } }],
  });
  await run.writeStatus({ ...(await run.status()), state: 'finished' });
  return run;
}

const seeds = (savings: number[], config: Partial<RunConfigInput>) =>
  Promise.all(savings.map((saved, seed) => finished(saved, { ...config, seed })));
const close = (value: number) => expect.closeTo(value, 12);

test("each kind of hold-out has its table, with SciPy's intervals and paired tests", async () => {
  const runs = [
    ...(await seeds([0.05, 0.06, 0.045], { learner: 'credit' })),
    ...(await seeds([0.02, 0.035, 0.03], { learner: 'es', es: { sigma: 1 } } as object)).reverse(),
    ...(await seeds([0.055, 0.05, 0.05], { learner: 'es', es: { sigma: 2 }, jobs: 1 } as object)),
  ];
  const { tables, notes } = await reportOn(runs);
  const [projects, modules] = tables;
  expect(tables.map(({ holdOut }) => holdOut)).toEqual(['testProjects', 'test']);
  expect([...notes, ...modules.notes]).toEqual([]);
  expect(modules.rows).toMatchObject([
    { name: 'flips', saving: { low: close(0.03269375149868287), high: close(0.07063958183465047) } },
    {
      name: 'es, sigma=1',
      difference: {
        pairs: 3,
        low: close(-0.04230624850131713),
        high: close(-0.0043604181653495305),
        p: close(0.033908216920704115),
        pHolm: close(2 * 0.033908216920704115),
      },
      worst: { name: 'lost', seed: 1, reward: -0.035 },
    },
    { name: 'es, sigma=2', settings: { 'es.sigma': 2 }, difference: { p: close(1) } },
  ]);
  expect(cellsOf(modules.rows[1]).slice(1, -1)).toEqual([
    '3',
    '+2.83 ± 1.90',
    '−2.33 ± 1.90',
    '0.068',
    '50',
    '−3.50',
    '82',
  ]);
  expect(cellsOf(projects.rows[1]).slice(2, 7)).toEqual(['−2.83 ± 1.90', '+2.33 ± 1.90', '0.068', '0', '−30.00']);

  const [, other] = (await reportOn(runs, { baseline: 'es, sigma=1', objects: true })).tables;
  expect(cellsOf(other.rows[0])[3]).toBe('+4.67 ± 3.79');
  await expect(reportOn(runs, { baseline: 'ppo' })).rejects.toThrow('Choose "flips" or "es, sigma=1" or');
});

test('a repeat, an unfinished run, a failed module and other code do not pass unremarked', async () => {
  const { tables, notes } = await reportOn([
    ...(await seeds([0.01, 0.02], { learner: 'flips' })),
    await finished(0.01, { learner: 'credit', jobs: 7 }),
    await recordedRun(path.join(tempFolder(), 'paused'), []),
    await finished(0.03, { learner: 'es' }, { failed: 2 }),
    await finished(0.09, { learner: 'es', seed: 1 }, { baseline: 999 }),
  ]);
  expect(notes).toEqual([
    'Left out as not finished: 1 run, paused.',
    'Left out for repeating the settings and the seed of another: 1 run, run.',
  ]);
  const [flips, es] = tables[1].rows;
  expect(flips.runs).toHaveLength(2);
  expect(es).toMatchObject({ winRate: (1 / 4 + 1 / 2) / 2, difference: { pairs: 1, mean: close(0.02), p: undefined } });
  expect(tables[1].notes.join(' ')).toMatch(/not all measured on the same code.*failed on 2 modules.*es has 1 pair/);
});

test('rows whose settings read alike still get names of their own', async () => {
  const on = (folder: string) => finished(0, { corpora: [{ path: folder }] });
  const { tables } = await reportOn([await on('/a/corpus'), await on('/b/corpus'), await on('/b/other')]);
  const [a, b, other] = tables[0].rows.map(({ name }) => name);
  expect([a === b, a.split('#')[0], other]).toEqual([false, 'flips, corpora=corpus ', 'flips, corpora=other']);
});

test('a row is named only against those that share a table with it', async () => {
  const apart = await finished(0, { corpora: [{ path: '/elsewhere' }], problem: 'eviction', learner: 'ppo' });
  const { tables } = await reportOn([await finished(0, {}), await finished(0, { learner: 'es' }), apart]);
  expect(new Set(tables.map(({ rows }) => rows.map(({ name }) => name).join(' ')))).toEqual(
    new Set(['flips es', 'ppo']),
  );
});

const hostile = await reportOn([
  await finished(0.1, { initialPolicy: '/a_b&c%$#~^{' }),
  await finished(0.2, { learner: 'es' }),
]);

test('names stay text in LaTeX and in a spreadsheet', () => {
  expect(latexText('\\input{x}_1 50% é中--')).toBe('\\textbackslash{}input\\{x\\}\\_1 50\\% é{[U+4E2D]}-{}-');
  hostile.tables[0].rows[0].worst!.name = HOSTILE;
  const [first] = Papa.parse<Record<string, string>>(reportCsv(hostile), { header: true }).data;
  expect(first.worst_name).toBe(`'${HOSTILE}`);
  expect(Number(first.saving)).toBeCloseTo(-0.1, 4);
});

test.skipIf(!pdflatex)('the LaTeX compiles by itself, and inside a paper that then goes on', async () => {
  const cwd = tempFolder();
  writeFileSync(path.join(cwd, 'table.tex'), reportLatex(hostile));
  const paper = '\\documentclass{article}\\begin{document}\\input{table}\\typeout{went on}\\end{document}';
  writeFileSync(path.join(cwd, 'paper.tex'), paper);
  for (const name of ['table', 'paper']) {
    await execa(pdflatex!, ['-interaction=nonstopmode', '-halt-on-error', name], { cwd });
    expect(readFileSync(path.join(cwd, `${name}.log`), 'utf8')).toContain(`Output written on ${name}.pdf`);
  }
  expect(readFileSync(path.join(cwd, 'paper.log'), 'utf8')).toContain('went on');
});
