import type { ReactNode } from 'react';
import type { Column } from '../ui/data-table';
import { formatCount, formatSigned } from '../ui/format';
import { Reward } from '../ui/reward';

type Heading = Pick<Column<unknown>, 'id' | 'header' | 'help' | 'width'>;

export function countColumn<Row>(heading: Heading, value: (row: Row) => number | undefined): Column<Row> {
  return { width: 80, ...heading, value, format: formatCount };
}

export function rewardColumn<Row>(heading: Heading, value: (row: Row) => number): Column<Row> {
  return { width: 84, ...heading, value, cell: (row) => <Reward value={value(row)} />, numeric: true };
}

/** Bytes gained: red above zero and green below. */
export function growthColumn<Row>(heading: Heading, value: (row: Row) => number): Column<Row> {
  const cell = (row: Row): ReactNode => <span className={growthTone(value(row)) ?? 'muted'}>{formatSigned(value(row))}</span>;
  return { width: 80, ...heading, value, cell, numeric: true };
}

export function growthTone(bytes: number): 'good' | 'bad' | undefined {
  if (bytes === 0) return undefined;
  return bytes < 0 ? 'good' : 'bad';
}
