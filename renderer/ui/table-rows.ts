import type { ReactNode } from 'react';

export interface Column<Row> {
  /** Unique in its table. That of a column of buttons is for screen readers only. */
  header: string;
  /** What is sorted, filtered and exported. A column of buttons has none. */
  value?: (row: Row) => string | number | undefined;
  /** Draws the cell in place of its value. */
  cell?: (row: Row) => ReactNode;
  /** Writes a number. A column that has it is aligned to the right, and is not searched. */
  format?: (value: number) => string;
  /** In pixels. Columns without one share what is left, in proportion to `grow`. */
  width?: number;
  grow?: number;
  /** The fewest pixels that a column without a `width` may have. */
  least?: number;
  /** In a narrower window than this, only the CSV has the column. */
  fromWindowWidth?: number;
  mono?: boolean;
  help?: string;
}

export interface Sort {
  header: string;
  descending?: boolean;
}

/** Orders "file2" before "File10" by plain comparison, which is several times faster than a collator. */
function sortKey(value: string | number | undefined): string | number | undefined {
  return typeof value === 'string' ? value.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(10, '0')) : value;
}

/** Stable. Rows without a value come last in either direction. */
export function sortRows<Row>(
  rows: readonly Row[],
  valueOf: NonNullable<Column<Row>['value']>,
  descending = false,
): Row[] {
  const direction = descending ? -1 : 1;
  return rows
    .map((row) => ({ row, key: sortKey(valueOf(row)) }))
    .sort(({ key: a }, { key: b }) => {
      if (a === b) return 0;
      if (a === undefined) return 1;
      if (b === undefined) return -1;
      return a < b ? -direction : direction;
    })
    .map(({ row }) => row);
}

/** Keeps the rows whose text columns hold every word of the query, in any letter case. */
export function filterRows<Row>(rows: readonly Row[], columns: readonly Column<Row>[], query: string): readonly Row[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return rows;
  const searched = columns.filter((column) => !column.format);
  return rows.filter((row) => {
    const text = searched
      .map((column) => column.value?.(row))
      .join('\n')
      .toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
