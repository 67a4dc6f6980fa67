import { saveFile } from '../api';
import { toCsv } from './csv';
import type { Column } from './table-rows';

export function saveCsvText(name: string, text: string): void {
  // Without the byte-order mark, Excel reads the file in a legacy encoding.
  saveFile(name.endsWith('.csv') ? name : `${name}.csv`, new Blob(['\uFEFF', text], { type: 'text/csv' }));
}

export function saveCsv<Row>(name: string, columns: readonly Column<Row>[], rows: readonly Row[]): void {
  saveCsvText(name, toCsv(columns, rows));
}
