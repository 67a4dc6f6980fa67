import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { toCsv } from '../../../renderer/ui/csv';
import { type Column, filterRows, sortRows } from '../../../renderer/ui/table-rows';

type Row = { name: string; bytes?: number };
const columns: Column<Row>[] = [
  { header: 'Module', value: (row) => row.name },
  { header: 'Bytes', value: (row) => row.bytes, format: String },
  { header: 'Actions' },
];
const rows: Row[] = [
  { name: 'db/File10.o', bytes: 5 },
  { name: 'util/a.o' },
  { name: 'db/file2.o', bytes: -7 },
  { name: 'z.o', bytes: 5 },
];
const names = (some: readonly Row[]) => some.map((row) => row.name);

it('sorts names as a person would', () => {
  expect(names(sortRows(rows, (row) => row.name))).toEqual(['db/file2.o', 'db/File10.o', 'util/a.o', 'z.o']);
});

it('keeps ties in order and missing values last, in both directions', () => {
  expect(names(sortRows(rows, (row) => row.bytes))).toEqual(['db/file2.o', 'db/File10.o', 'z.o', 'util/a.o']);
  expect(names(sortRows(rows, (row) => row.bytes, true))).toEqual(['db/File10.o', 'z.o', 'db/file2.o', 'util/a.o']);
});

it('filters by every word, in the text columns only', () => {
  expect(names(filterRows(rows, columns, ' FILE  db/ '))).toEqual(['db/File10.o', 'db/file2.o']);
  expect(filterRows(rows, columns, '5')).toEqual([]);
});

describe('CSV', () => {
  const readBack = (some: Row[]) => Papa.parse<string[]>(toCsv(columns, some), { delimiter: ',' }).data;

  it('keeps commas, quotes, line breaks and negative numbers, and leaves out a column of buttons', () => {
    expect(readBack([{ name: 'a,"é"\nb', bytes: -7 }, { name: 'c' }])).toEqual([
      ['Module', 'Bytes'],
      ['a,"é"\nb', '-7'],
      ['c', ''],
    ]);
  });

  it.each(['=1+1', '+1', '-1+A1', '@SUM(A1)', '\t=1', ' =1', '=1\n+2'])(
    'keeps %j from being run as a formula',
    (name) => {
      expect(readBack([{ name }])[1][0]).toBe(`'${name}`);
    },
  );
});
