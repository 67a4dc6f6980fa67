import { useVirtualizer } from '@tanstack/react-virtual';
import {
  type CSSProperties,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useId,
  useMemo,
  useRef,
  useState,
} from 'react';
import { classes } from './classes';
import { Cell, HeaderCell, type Sorting } from './table-cells';
import type { Column } from './table-rows';

const ROW_HEIGHT = 30;
const TICK_WIDTH = 30;
const NUMBER_WIDTH = 104;
const LEAST_TEXT_WIDTH = 90;

export interface GridProps<Row> {
  /** The table's name for a screen reader. */
  label: string;
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  /** Needed to tick a row or to mark the open one. */
  rowKey?: (row: Row) => string;
  /** What a screen reader calls the row, where its key would not do. */
  rowName?: (row: Row) => string;
  /** Called on a click or Enter. */
  onOpen?: (row: Row) => void;
  /** The key of the row to mark as the open one. */
  currentKey?: string;
  /** The keys of the ticked rows. With it, the table has a column of ticks. */
  selected?: ReadonlySet<string>;
  onSelectedChange?: (selected: Set<string>) => void;
  /** The most pixels that the rows may take. Without it, the table fills its flex parent. */
  height?: number;
  /** What to say when there are no rows. */
  empty?: ReactNode;
}

/** The scrolling part of a `DataTable`. Only the rows in sight exist in the page. */
export function TableGrid<Row>(props: GridProps<Row> & Sorting): ReactNode {
  const { label, rows, columns, rowKey = String, rowName = rowKey, height, empty } = props;
  const { onOpen, currentKey, selected, onSelectedChange, sort, onSort } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [lastActive, setActive] = useState(0);
  const active = Math.min(lastActive, rows.length - 1);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
    // The header lies above the first row, and covers a row's height once scrolled.
    scrollMargin: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
  });
  const items = virtualizer.getVirtualItems();
  const ticked = useMemo(
    () => (selected ? rows.filter((row) => selected.has(rowKey(row))).length : 0),
    [rows, selected, rowKey],
  );
  const allTicked = ticked > 0 && ticked === rows.length;

  function setTicks(from: number, to: number, on: boolean): void {
    const next = new Set(selected);
    for (const row of rows.slice(Math.min(from, to), Math.max(from, to) + 1)) next[on ? 'add' : 'delete'](rowKey(row));
    onSelectedChange?.(next);
  }

  function toggle(index: number, from = index): void {
    setTicks(from, index, !selected?.has(rowKey(rows[index])));
  }

  function onRowClick(event: MouseEvent<HTMLElement>, index: number): void {
    const target = event.target as HTMLElement;
    // React bubbles clicks from a cell's menu or dialog, though those lie outside the row.
    if (!event.currentTarget.contains(target)) return;
    const onControl = target.closest('button, a, input, select, label');
    if (target.closest('.tick') || (!onControl && !onOpen)) toggle(index, event.shiftKey ? active : index);
    else if (!onControl) onOpen?.(rows[index]);
    setActive(index);
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.target !== event.currentTarget || rows.length === 0) return;
    const page = Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT) - 1;
    const moves: Partial<Record<string, number>> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: rows.length,
      Home: -rows.length,
    };
    const move = moves[event.key];
    if (move !== undefined) {
      const next = Math.max(0, Math.min(rows.length - 1, active + move));
      if (event.shiftKey) setTicks(active, next, true);
      setActive(next);
      virtualizer.scrollToIndex(next);
    } else if (event.key === 'Enter') onOpen?.(rows[active]);
    else if (event.key === ' ') toggle(active);
    else if (event.key === 'a' && (event.ctrlKey || event.metaKey)) setTicks(0, rows.length, !allTicked);
    else return;
    event.preventDefault();
  }

  const { template, minWidth } = layOut(columns, selected !== undefined);
  return (
    <div
      ref={scroller}
      className="table-grid"
      role="grid"
      tabIndex={0}
      onKeyDown={onKeyDown}
      style={{ '--columns': template, maxHeight: height } as CSSProperties}
      aria-label={label}
      aria-rowcount={rows.length + 1}
      aria-multiselectable={selected && true}
      aria-activedescendant={items.some((item) => item.index === active) ? `${id}-${active}` : undefined}
    >
      <div className="table-head table-row" role="row" aria-rowindex={1} style={{ minWidth }}>
        {selected && (
          <div className="table-cell tick" role="columnheader">
            <input
              type="checkbox"
              aria-label="Select all"
              checked={allTicked}
              onChange={() => setTicks(0, rows.length, !allTicked)}
              ref={(box) => {
                if (box) box.indeterminate = ticked > 0 && !allTicked;
              }}
            />
            <span className="visually-hidden">Selected</span>
          </div>
        )}
        {columns.map((column) => (
          <HeaderCell key={column.header} column={column} sort={sort} onSort={onSort} />
        ))}
      </div>
      {rows.length === 0 && (
        <div role="row">
          <div role="gridcell" className="table-empty">
            {empty ?? 'Nothing to show.'}
          </div>
        </div>
      )}
      <div className="table-body" style={{ height: rows.length * ROW_HEIGHT, minWidth }}>
        {items.map(({ index }) => {
          const row = rows[index];
          const key = props.rowKey?.(row) ?? String(index);
          return (
            <div
              key={key}
              id={`${id}-${index}`}
              role="row"
              style={{ top: index * ROW_HEIGHT }}
              className={classes('table-row', index === active && 'active', onOpen && 'openable')}
              aria-rowindex={index + 2}
              aria-selected={selected?.has(key)}
              aria-current={key === currentKey || undefined}
              onClick={(event) => onRowClick(event, index)}
            >
              {selected && (
                <div className="table-cell tick" role="gridcell">
                  <input
                    type="checkbox"
                    aria-label={`Select ${rowName(row)}`}
                    tabIndex={-1}
                    checked={selected.has(key)}
                    readOnly
                  />
                </div>
              )}
              {columns.map((column) => (
                <Cell key={column.header} column={column} row={row} />
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function layOut<Row>(columns: readonly Column<Row>[], ticks: boolean): { template: string; minWidth: number } {
  const tracks = ticks ? [`${TICK_WIDTH}px`] : [];
  let minWidth = 8 + (ticks ? TICK_WIDTH : 0);
  for (const column of columns) {
    const width = column.width ?? (column.format && !column.grow ? NUMBER_WIDTH : undefined);
    const least = column.least ?? LEAST_TEXT_WIDTH;
    tracks.push(width ? `${width}px` : `minmax(${least}px, ${column.grow ?? 1}fr)`);
    minWidth += width ?? least;
  }
  return { template: tracks.join(' '), minWidth };
}
