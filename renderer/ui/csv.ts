import Papa from 'papaparse';
import type { Column } from './table-rows';

/** Text that a spreadsheet would run as a formula gets a leading quote. Numbers stay numbers. */
export function toCsv<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): string {
  const exported = columns.filter((column) => column.value);
  const lines = [
    exported.map((column) => column.header),
    ...rows.map((row) => exported.map((column) => column.value?.(row))),
  ];
  // Papa's own pattern misses a formula that spans lines.
  return Papa.unparse(lines, { escapeFormulae: /^\s*[=+\-@]|^[\t\r]/ });
}
