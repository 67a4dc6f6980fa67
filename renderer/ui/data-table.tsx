import { Download } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from './button';
import { classes } from './classes';
import { SearchField } from './fields';
import { formatCount, plural } from './format';
import { saveCsv } from './save-csv';
import { type GridProps, TableGrid } from './table-grid';
import { filterRows, type Sort, sortRows } from './table-rows';
import { useByWindowWidth } from './window-width';

export type { Column } from './table-rows';

interface DataTableProps<Row> extends GridProps<Row> {
  initialSort?: Sort;
  /** Adds a search box over the text columns. */
  filterable?: boolean;
  /** Adds a button that saves the rows, as sorted and filtered, under this name. */
  csvName?: string;
  /** More controls for the bar above the rows. A function is given the rows that pass the filter. */
  toolbar?: ReactNode | ((shown: readonly Row[]) => ReactNode);
}

/** Sorting is redone when `rows` or `columns` is a new array, so keep both stable. */
export function DataTable<Row>({ initialSort, filterable, csvName, toolbar, ...grid }: DataTableProps<Row>): ReactNode {
  const { label, rows, columns, height, empty } = grid;
  const [sort, setSort] = useState(initialSort);
  const [query, setQuery] = useState('');
  const reached = useByWindowWidth((width) =>
    Math.max(0, ...columns.map(({ fromWindowWidth: from = 0 }) => (from <= width ? from : 0))),
  );
  const drawn = useMemo(
    () => columns.filter(({ fromWindowWidth = 0 }) => fromWindowWidth <= reached),
    [columns, reached],
  );
  const sortValue = columns.find((column) => column.header === sort?.header)?.value;
  const sorted = useMemo(
    () => (sortValue ? sortRows(rows, sortValue, sort?.descending) : rows),
    [rows, sortValue, sort],
  );
  const shown = useMemo(() => filterRows(sorted, columns, query), [sorted, columns, query]);
  return (
    <div className={classes('data-table', height === undefined && 'fills')}>
      {(filterable || csvName || toolbar) && (
        <div className="table-toolbar row">
          {filterable && (
            <SearchField label={`Filter ${label}`} placeholder="Filter" value={query} onChange={setQuery} />
          )}
          {typeof toolbar === 'function' ? toolbar(shown) : toolbar}
          <span className="spacer" />
          <span className="muted small" role="status">
            {shown.length < rows.length && `${formatCount(shown.length)} of `}
            {plural(rows.length, 'row')}
          </span>
          {csvName && (
            <Button
              size="small"
              icon={Download}
              aria-label={`Save ${label} as CSV`}
              onClick={() => saveCsv(csvName, columns, shown)}
            >
              CSV
            </Button>
          )}
        </div>
      )}
      <TableGrid
        {...grid}
        columns={drawn}
        rows={shown}
        sort={sort}
        onSort={setSort}
        empty={rows.length > 0 ? 'No row matches the filter.' : empty}
      />
    </div>
  );
}
