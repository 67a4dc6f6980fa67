import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { classes } from './classes';
import { formatNumber } from './format';
import { type Column, isNumeric, type Sort } from './table-rows';

export function HeaderCell<Row>({
  column,
  sort,
  onSort,
}: {
  column: Column<Row>;
  sort?: Sort;
  onSort: (sort: Sort) => void;
}): ReactNode {
  const { id, header, help, value } = column;
  const sorted = sort?.id === id;
  const direction = sort?.descending ? 'descending' : 'ascending';
  return (
    <div
      role="columnheader"
      className={classes('table-cell', isNumeric(column) && 'numeric')}
      title={help ?? header}
      aria-sort={sorted ? direction : undefined}
    >
      {value ? (
        <button type="button" onClick={() => onSort({ id, descending: sorted && !sort.descending })}>
          <span className="truncate">{header}</span>
          {sorted && (sort.descending ? <ArrowDown /> : <ArrowUp />)}
        </button>
      ) : (
        header || <span className="visually-hidden">{id}</span>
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
      className={classes('table-cell', isNumeric(column) && 'numeric', column.mono && 'mono')}
      title={typeof value === 'string' ? value : undefined}
    >
      {column.cell ? column.cell(row) : (text ?? <span className="muted">–</span>)}
    </div>
  );
}
