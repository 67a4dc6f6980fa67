import type { ReactNode } from 'react';
import type { Cost } from '../../shared/problems/problem-info';
import type { Split } from '../../shared/run-records';
import { formatGrowth } from '../app/cost-format';
import { numberColumn, textColumn } from '../ui/columns';
import type { Column } from '../ui/data-table';

/** What every table of a run's modules begins with. */
export function moduleColumns<Row extends { label: string; split: Split; baseline: number }>(
  cost: Cost,
): Column<Row>[] {
  // A name that is too long loses its start, since its end tells it from the others.
  const cell = (row: Row): ReactNode => (
    <div className="truncate inspect-path">
      <bdi>{row.label}</bdi>
    </div>
  );
  return [
    textColumn('Module', (row) => row.label, { cell }),
    textColumn('Split', (row) => row.split, { width: 80, help: 'In the run that gives the modules' }),
    numberColumn('Baseline', 80, (row) => row.baseline, { help: `${cost.noun} under LLVM's heuristic` }),
  ];
}

/** Cost gained: red above zero and green below. */
export function growthColumn<Row>(header: string, value: (row: Row) => number, help?: string): Column<Row> {
  const cell = (row: Row): ReactNode => (
    <span className={growthTone(value(row)) ?? 'muted'}>{formatGrowth(value(row))}</span>
  );
  return numberColumn(header, 80, value, { help, cell });
}

export function growthTone(growth: number): 'good' | 'bad' | undefined {
  if (growth === 0) return undefined;
  return growth < 0 ? 'good' : 'bad';
}
