// The figures of one finished run, each with the table that it belongs in.
import { least } from 'd3-array';
import { describeGaps } from '../../../shared/coverage';
import { HOLD_OUTS } from '../../../shared/hold-out';
import type { Cost } from '../../../shared/problems/problem-info';
import { describeCounting } from '../../../shared/profile';
import type { ProgramReport } from '../../../shared/program-sizes';
import type { ReportOptions, ReportTable } from '../../../shared/report/report';
import { addComparisons, type Comparison } from '../../../shared/reward';
import type { RunResult } from '../../../shared/run-records';
import { sum } from '../../../shared/statistics';
import { linkedOf, notesOn, type TestProject, winsAndWorst } from '../../../shared/test-projects';

const REAL = 'the text of the real links';
const ESTIMATED = 'an estimate of the linked size';
const MIXED = 'the text of the real links, or an estimate where a project has none';

export interface RunFigure extends Pick<ReportTable, 'holdOut' | 'title' | 'figure'> {
  change: Comparison;
  winRate?: number;
  worst?: { name: string; reward: number };
  notes: string[];
}

/** A search has programs only. */
export type Measured = ProgramReport & Partial<Pick<RunResult, 'splits' | 'rows' | 'testProjects'>>;

export function figuresOf(measured: Measured, cost: Cost, { objects, byProject }: ReportOptions): RunFigure[] {
  const { testProjects = [] } = measured;
  const summed = cost.byFunction ? `the ${cost.unit}` : objects ? 'the sum of the objects' : undefined;
  const singles = byProject && testProjects.length > 1 ? testProjects.map((project) => [project]) : [];
  return [
    ...(testProjects.length > 0 ? [testProjects, ...singles] : []).map((some) => ofProjects(some, summed)),
    ...ofTestModules(measured, summed),
    ...ofPrograms(measured),
    ...ofProfiled(measured),
  ];
}

/** `summed` names the modules' total, where that stands in place of the linked size. */
function ofProjects(projects: TestProject[], summed: string | undefined): RunFigure {
  const recorded = projects.filter(({ programs }) => programs).length;
  const names = projects.map(({ name }) => name).sort();
  const tried = sum(projects.map(({ totals }) => totals.modules + totals.failed));
  const worsts = projects.flatMap(({ name, worst }) => (worst ? { ...worst, name: `${name}: ${worst.name}` } : []));
  return {
    holdOut: 'testProjects',
    title: `Held-out ${names.length > 1 ? 'projects together' : 'project'}: ${names.join(', ')}`,
    figure: summed ?? (recorded === projects.length ? REAL : recorded === 0 ? ESTIMATED : MIXED),
    change: addComparisons(projects.map((project) => (summed ? project.totals.total : linkedOf(project)))),
    winRate: worsts.length > 0 ? sum(projects.map(({ wins = 0 }) => wins)) / tried : undefined,
    worst: least(worsts, ({ reward }) => reward),
    notes: notesOn(projects),
  };
}

function ofTestModules({ splits, rows = [] }: Measured, summed: string | undefined): RunFigure[] {
  const totals = splits?.test;
  if (!totals) return [];
  const { wins, worst } = winsAndWorst(rows.filter(({ split }) => split === 'test'));
  return [
    {
      holdOut: 'test',
      title: 'Held-out modules of the same project',
      figure: summed ?? ESTIMATED,
      change: summed ? totals.total : totals.linked,
      winRate: worst && wins / (totals.modules + totals.failed),
      worst,
      notes: [describeGaps(totals)].filter(Boolean),
    },
  ];
}

function ofPrograms({ programs, programNotes = [] }: Measured): RunFigure[] {
  if (!programs?.length) return [];
  const { wins, worst } = winsAndWorst(programs);
  return [
    {
      holdOut: 'programs',
      title: `Programs: ${HOLD_OUTS.programs}`,
      figure: REAL,
      change: addComparisons(programs),
      winRate: wins / programs.length,
      worst,
      notes: programNotes,
    },
  ];
}

function ofProfiled({ executed }: Measured): RunFigure[] {
  if (!executed) return [];
  const figure = `the executed instructions, ${describeCounting(executed)}`;
  return [
    {
      holdOut: 'programs',
      title: `Profiled program: ${HOLD_OUTS.executed}`,
      figure,
      change: executed.total,
      notes: executed.notes,
    },
  ];
}
