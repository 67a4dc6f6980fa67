import type { ReactNode } from 'react';
import { formatAgo, formatNumber } from './format';
import { Reward } from './reward';
import type { Column } from './table-rows';

type Look<Row> = Omit<Column<Row>, 'header' | 'value'>;
type NumberOf<Row> = (row: Row) => number | undefined;

export function textColumn<Row>(header: string, value: Column<Row>['value'], look?: Look<Row>): Column<Row> {
  return { header, value, ...look };
}

/** `width` is in pixels. */
export function numberColumn<Row>(header: string, width: number, value: NumberOf<Row>, look?: Look<Row>): Column<Row> {
  return { header, width, value, format: formatNumber, ...look };
}

export function rewardColumn<Row>(header: string, width: number, value: NumberOf<Row>, help?: string): Column<Row> {
  return numberColumn(header, width, value, { help, cell: (row) => <Reward value={value(row)} /> });
}

export function timeColumn<Row>(header: string, time: (row: Row) => string | undefined): Column<Row> {
  const cell = (row: Row): ReactNode => {
    const at = time(row);
    return at && <span className="muted">{formatAgo(at)}</span>;
  };
  return textColumn(header, time, { width: 104, format: String, cell });
}

/** Columns that a narrow window leaves to the CSV, so that the others fit. */
export function whenWide<Row>(columns: Column<Row>[], fromWindowWidth = 1100): Column<Row>[] {
  return columns.map((column) => ({ ...column, fromWindowWidth }));
}
