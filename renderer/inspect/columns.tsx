import type { ReactNode } from 'react';
import { formatGrowth } from '../app/cost-format';
import type { Column } from '../ui/data-table';
import { formatNumber } from '../ui/format';
import { Reward } from '../ui/reward';

type Heading = Pick<Column<unknown>, 'id' | 'header' | 'help' | 'width'>;

/** A name that is too long loses its start, since its end tells it from the others. */
export function moduleColumn<Row extends { label: string }>(): Column<Row> {
  const cell = (row: Row): ReactNode => (
    <div className="truncate inspect-path">
      <bdi>{row.label}</bdi>
    </div>
  );
  return { id: 'module', header: 'Module', value: (row) => row.label, cell };
}

export function costColumn<Row>(heading: Heading, value: (row: Row) => number | undefined): Column<Row> {
  return { width: 80, ...heading, value, format: formatNumber };
}

export function rewardColumn<Row>(heading: Heading, value: (row: Row) => number): Column<Row> {
  return { width: 84, ...heading, value, cell: (row) => <Reward value={value(row)} />, numeric: true };
}

/** Cost gained: red above zero and green below. */
export function growthColumn<Row>(heading: Heading, value: (row: Row) => number): Column<Row> {
  const cell = (row: Row): ReactNode => (
    <span className={growthTone(value(row)) ?? 'muted'}>{formatGrowth(value(row))}</span>
  );
  return { width: 80, ...heading, value, cell, numeric: true };
}

export function growthTone(growth: number): 'good' | 'bad' | undefined {
  if (growth === 0) return undefined;
  return growth < 0 ? 'good' : 'bad';
}
