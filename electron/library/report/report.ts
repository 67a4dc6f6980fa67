import path from 'node:path';
import { groups, least } from 'd3-array';
import { countOf } from '../../../shared/corpus';
import { UserError } from '../../../shared/errors';
import type { Difference, Report, ReportOptions, ReportRow, ReportTable } from '../../../shared/report/report';
import { mean } from '../../../shared/statistics';
import { estimateOf, holm, pairedP } from '../../../shared/student-t';
import type { RunFolder } from '../../training/folder/run-folder';
import type { RunFigure } from './figures';
import { type FinishedRun, readFinishedRun } from './finished-run';
import { type Group, groupRuns } from './groups';
import { readScore } from './score';

const TABLE_ORDER: ReportTable['holdOut'][] = ['testProjects', 'test', 'programs'];

/** One run's part in one table. */
interface Entry extends RunFigure {
  run: FinishedRun;
  group: Group<FinishedRun>;
}

/** Reads what the runs and the files of `scores` recorded. Nothing is compiled. */
export async function reportOn(
  folders: readonly RunFolder[],
  options: ReportOptions = {},
  scores: readonly string[] = [],
): Promise<Report> {
  const [finished, unfinished]: [FinishedRun[], string[]] = [[], []];
  for (const folder of folders) {
    const run = await readFinishedRun(folder, options);
    if (run) finished.push(run);
    else unfinished.push(folder.root);
  }
  const measured = finished.filter(({ figures }) => figures.length > 0);
  const all = groupRuns(measured, shareATable).map((group) => ({ ...group, runs: oneOfEachSeed(group.runs) }));
  const counted = all.flatMap(({ runs }) => runs);
  for (const file of scores) {
    const score = await readScore(file, options);
    if (all.some(({ name }) => name === score.name))
      throw new UserError(`Two rows are named "${score.name}". Rename ${file}.`);
    all.push(score);
  }
  const { baseline } = options;
  if (baseline !== undefined && all.length > 0 && !all.some(({ name }) => name === baseline))
    throw new UserError(
      `No row is named "${baseline}". Choose ${[...new Set(all.map(({ name }) => `"${name}"`))].join(' or ')}.`,
    );

  const entries = all.flatMap((group) =>
    group.runs.flatMap((run) => run.figures.map((figure): Entry => ({ ...figure, run, group }))),
  );
  const tables = groups(entries, tableKey)
    .map(([, some]) => tableOf(some, baseline))
    .sort((a, b) => TABLE_ORDER.indexOf(a.holdOut) - TABLE_ORDER.indexOf(b.holdOut));
  const where = (runs: FinishedRun[], test: (run: FinishedRun) => boolean): string[] =>
    runs.filter(test).map(({ folder }) => folder);
  const notes = [
    ...noteOn('Left out as not finished', unfinished),
    ...noteOn(
      'Left out for having no test modules and no test project',
      where(finished, (run) => !measured.includes(run)),
    ),
    ...noteOn(
      'Left out for repeating the settings and the seed of another',
      where(measured, (run) => !counted.includes(run)),
    ),
    ...noteOn(
      'Counted, though stopped early',
      where(counted, (run) => run.endedEarly),
    ),
    ...(counted.some((run) => run.usedCache) ? ['The compile cache was on, which favours later runs in time.'] : []),
  ];
  return { version: 1, tables, notes };
}

function tableKey({ title, figure }: RunFigure): string {
  return `${title}\n${figure}`;
}

function shareATable(a: FinishedRun, b: FinishedRun): boolean {
  return a.figures.some((figure) => b.figures.map(tableKey).includes(tableKey(figure)));
}

/** A repeat of a run is no new evidence, and would narrow the interval. */
function oneOfEachSeed(runs: FinishedRun[]): FinishedRun[] {
  return groups(runs, ({ seed }) => seed)
    .map(([, [first]]) => first)
    .sort((a, b) => a.seed! - b.seed!);
}

function noteOn(what: string, folders: string[]): string[] {
  if (folders.length === 0) return [];
  const example = `${folders.length > 1 ? 'such as ' : ''}${path.basename(folders[0])}`;
  return [`${what}: ${countOf(folders.length, 'run')}, ${example}.`];
}

function tableOf(entries: Entry[], wanted: string | undefined): ReportTable {
  const [{ holdOut, title, figure }] = entries;
  const byGroup = groups(entries, ({ group }) => group.name);
  const [baseline, rivals] = byGroup.find(([name]) => name === wanted) ?? byGroup[0];
  const rows = byGroup.map(([name, own]) => rowOf(own, name === baseline ? undefined : differenceOf(own, rivals)));
  const tested = rows.flatMap(({ difference }) => difference?.p ?? []);
  for (const { difference } of rows) if (difference?.p !== undefined) difference.pHolm = holm(difference.p, tested);

  const notes = [
    ...new Set(entries.flatMap(({ group, notes: own }) => own.map((note) => `${group.name}: ${note}`))),
    ...rows
      .filter(({ name, runs, difference }) => name !== baseline && (difference?.pairs ?? 0) < runs.length)
      .map(({ name, difference }) => `${name} has ${countOf(difference?.pairs ?? 0, 'pair')} with ${baseline}.`),
  ];
  if (new Set(entries.map(({ change }) => change.baseline)).size > 1)
    notes.unshift('These runs were not all measured on the same code. Only those that were are paired.');
  return { holdOut, title, figure, baseline, rows, notes };
}

function rowOf(entries: Entry[], difference: Difference | undefined): ReportRow {
  const [{ group }] = entries;
  const winRates = entries.flatMap(({ winRate }) => winRate ?? []);
  const meanOf = (key: 'compiles' | 'seconds'): number | undefined =>
    entries[0].run[key] === undefined ? undefined : mean(entries.map(({ run }) => run[key]!));
  const worsts = entries.flatMap(({ worst, run }) => (worst ? { ...worst, seed: run.seed } : []));
  return {
    name: group.name,
    settings: group.settings,
    runs: entries.map(({ run: { folder, seed }, change }) => ({ folder, seed, saving: change.reward })),
    saving: estimateOf(entries.map(({ change }) => change.reward)),
    difference,
    winRate: winRates.length > 0 ? mean(winRates) : undefined,
    worst: least(worsts, ({ reward }) => reward),
    compiles: meanOf('compiles'),
    seconds: meanOf('seconds'),
  };
}

/** Two runs were measured on the same code if LLVM's heuristic gave both the same cost. */
function differenceOf(own: Entry[], rivals: Entry[]): Difference | undefined {
  const differences = own.flatMap(({ run, change }) =>
    rivals
      .filter(({ run: { seed } }) => seed === run.seed || seed === undefined || run.seed === undefined)
      .filter((rival) => rival.change.baseline === change.baseline)
      .map((rival) => change.reward - rival.change.reward),
  );
  if (differences.length === 0) return undefined;
  return { ...estimateOf(differences), pairs: differences.length, p: pairedP(differences) };
}
