import { csvText } from '../csv';
import type { Report, ReportRow, ReportTable } from './report';

const FIELDS: Record<string, (row: ReportRow, table: ReportTable) => string | number | undefined> = {
  hold_out: (_, table) => table.holdOut,
  table: (_, table) => table.title,
  figure: (_, table) => table.figure,
  name: (row) => row.name,
  seeds: (row) => row.runs.length,
  saving: (row) => row.saving.mean,
  saving_low: (row) => row.saving.low,
  saving_high: (row) => row.saving.high,
  baseline: (_, table) => table.baseline,
  pairs: (row) => row.difference?.pairs,
  difference: (row) => row.difference?.mean,
  difference_low: (row) => row.difference?.low,
  difference_high: (row) => row.difference?.high,
  p: (row) => row.difference?.p,
  p_holm: (row) => row.difference?.pHolm,
  win_rate: (row) => row.winRate,
  worst: (row) => row.worst?.reward,
  worst_name: (row) => row.worst?.name,
  compiles: (row) => row.compiles,
  seconds: (row) => row.seconds,
};

/** A line for each row of each table, with unrounded shares. */
export function reportCsv({ tables, notes }: Report): string {
  const lines = tables.flatMap((table) =>
    table.rows.map((row) => [
      ...Object.values(FIELDS).map((field) => field(row, table)),
      [...table.notes, ...notes].join(' '),
    ]),
  );
  return csvText([[...Object.keys(FIELDS), 'notes'], ...lines]);
}
