import { type ReactNode, useMemo } from 'react';
import type { FunctionChange } from '../../shared/inspection';
import type { Cost } from '../../shared/problems/problem-info';
import { type Column, DataTable } from '../ui/data-table';
import { costColumn, growthColumn } from './columns';
import { shortName } from './short-name';

export function growthOf({ before = 0, after = 0 }: FunctionChange): number {
  return after - before;
}

interface FunctionTableProps<Row> {
  cost: Cost;
  rows: readonly Row[];
  /** What to call the two compiles. */
  before: string;
  after: string;
  more?: readonly Column<Row>[];
  open?: Row;
  onOpen: (row: Row) => void;
  height: number;
  /** With it, the table has a filter and can be saved. */
  csvName?: string;
}

const symbolOf = (row: FunctionChange): string => row.symbol;

export function FunctionTable<Row extends FunctionChange>(props: FunctionTableProps<Row>): ReactNode {
  const { cost, rows, before, after, more, open, onOpen, height, csvName } = props;
  const columns = useMemo((): Column<Row>[] => {
    const side = (id: 'before' | 'after', header: string): Column<Row> =>
      costColumn(
        { id, header, help: `${cost.noun}. A dash: that compile did not emit the function.` },
        (row) => row[id],
      );
    return [
      { id: 'function', header: 'Function', mono: true, value: (row) => row.name, cell: (row) => shortName(row.name) },
      side('before', before),
      side('after', after),
      growthColumn({ id: 'change', header: 'Change' }, growthOf),
      ...(more ?? []),
    ];
  }, [cost, before, after, more]);
  return (
    <DataTable
      label="Functions"
      rows={rows}
      columns={columns}
      rowKey={symbolOf}
      currentKey={open?.symbol}
      onOpen={onOpen}
      height={height}
      filterable={csvName !== undefined}
      csvName={csvName}
      empty="The module defines no function."
    />
  );
}
