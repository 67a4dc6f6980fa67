import { type ReactNode, useMemo } from 'react';
import type { FunctionChange } from '../../shared/inspection';
import type { Cost } from '../../shared/problems/problem-info';
import { numberColumn, textColumn } from '../ui/columns';
import { type Column, DataTable } from '../ui/data-table';
import type { Sides } from './assembly-view';
import { growthColumn } from './columns';
import { shortName } from './short-name';

export function growthOf({ before = 0, after = 0 }: FunctionChange): number {
  return after - before;
}

interface FunctionTableProps<Row> extends Sides {
  cost: Cost;
  rows: readonly Row[];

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
    const help = `${cost.noun}. A dash: that compile did not emit the function.`;
    return [
      textColumn('Function', (row) => row.name, { mono: true, cell: (row) => shortName(row.name) }),
      numberColumn(before, 80, (row) => row.before, { help }),
      numberColumn(after, 80, (row) => row.after, { help }),
      growthColumn<Row>('Change', growthOf),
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
