import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { classes } from './classes';
import { formatNumber } from './format';
import type { Column, Sort } from './table-rows';

export interface Sorting {
  sort?: Sort;
  onSort: (sort: Sort) => void;
}

export function HeaderCell<Row>({ column, sort, onSort }: Sorting & { column: Column<Row> }): ReactNode {
  const { header, help, value } = column;
  const sorted = sort?.header === header;
  const direction = sort?.descending ? 'descending' : 'ascending';
  return (
    <div
      role="columnheader"
      className={classes('table-cell', column.format && 'numeric')}
      title={help ?? (value && header)}
      aria-sort={sorted ? direction : undefined}
    >
      {value ? (
        <button type="button" onClick={() => onSort({ header, descending: sorted && !sort.descending })}>
          <span className="truncate">{header}</span>
          {sorted && (sort.descending ? <ArrowDown /> : <ArrowUp />)}
        </button>
      ) : (
        <span className="visually-hidden">{header}</span>
      )}
    </div>
  );
}

export function Cell<Row>({ column, row }: { column: Column<Row>; row: Row }): ReactNode {
  const value = column.value?.(row);
  const text = typeof value === 'number' ? (column.format ?? formatNumber)(value) : value;
  return (
    <div
      role="gridcell"
      className={classes('table-cell', column.format && 'numeric', column.mono && 'mono')}
      title={typeof value === 'string' ? value : undefined}
    >
      {column.cell ? column.cell(row) : (text ?? <span className="muted">–</span>)}
    </div>
  );
}
