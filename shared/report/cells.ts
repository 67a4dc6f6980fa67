// A table as words, the same in the terminal, in LaTeX and in the window.
import type { Estimate } from '../student-t';
import type { ReportRow, ReportTable } from './report';

const NONE = '–';

export interface ReportColumn {
  header: string;
  help: string;
  text: (row: ReportRow) => string | undefined;
}

function signedPercent(share: number): string {
  const digits = Math.abs(100 * share).toFixed(2);
  return Number(digits) === 0 ? digits : `${share < 0 ? '−' : '+'}${digits}`;
}

function withInterval({ mean, high }: Estimate): string {
  return signedPercent(mean) + (high === undefined ? '' : ` ± ${(100 * (high - mean)).toFixed(2)}`);
}

function pText(p: number | undefined): string | undefined {
  return p === undefined ? undefined : p < 0.001 ? '<0.001' : p.toFixed(3);
}

export const REPORT_COLUMNS: ReportColumn[] = [
  { header: 'Learner', help: 'With the settings that differ among the runs.', text: (row) => row.name },
  { header: 'Seeds', help: 'The finished runs of the group.', text: (row) => String(row.runs.length) },
  {
    header: 'Saved %',
    help: "Against LLVM's heuristic: the mean over the seeds, with its 95% interval.",
    text: (row) => withInterval(row.saving),
  },
  {
    header: 'Difference',
    help: "The saving less the baseline's, in points, paired by seed, with its 95% interval.",
    text: ({ difference }) => difference && withInterval(difference),
  },
  {
    header: 'p',
    help: "Of a two-sided paired t-test, with Holm's correction for the table's other rows.",
    text: ({ difference }) => pText(difference?.pHolm),
  },
  {
    header: 'Wins %',
    help: 'The share of the modules that beat the heuristic, or of the programs in a table of programs.',
    text: ({ winRate }) => (winRate === undefined ? undefined : (100 * winRate).toFixed(0)),
  },
  {
    header: 'Worst %',
    help: 'The lowest saving of any of those, under any seed.',
    text: ({ worst }) => worst && signedPercent(worst.reward),
  },
  {
    header: 'Compiles',
    help: 'Those that training asked for, whether clang or the cache answered. The mean of a run.',
    text: (row) => row.compiles?.toLocaleString('en', { maximumFractionDigits: 0 }),
  },
  { header: 'Time s', help: 'The mean training time of a run.', text: (row) => row.seconds?.toFixed(0) },
];

export function cellsOf(row: ReportRow): string[] {
  return REPORT_COLUMNS.map(({ text }) => text(row) ?? NONE);
}

/** How to read the table. */
export function legendOf({ figure, baseline, rows }: ReportTable): string {
  const saved = `Saved: ${figure}, against LLVM's heuristic, as a mean over seeds ± its 95% interval.`;
  return rows.length > 1 ? `${saved} Difference: from ${baseline}, paired by seed, with Holm's p.` : saved;
}
