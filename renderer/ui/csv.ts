import { csvText } from '../../shared/csv';
import type { Column } from './table-rows';

export function toCsv<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): string {
  const exported = columns.filter((column) => column.value);
  return csvText([
    exported.map((column) => column.header),
    ...rows.map((row) => exported.map((column) => column.value?.(row))),
  ]);
}
