import Papa from 'papaparse';
import { UserError } from './errors';

/** The headers of a column of modules, the surest first. */
const HEADERS = [
  /^modules?([ _-]?(name|path|file)s?)?$/i,
  /^((object|bitcode|file)[ _-]?)?(name|path|file|object)s?$/i,
];
const NOTES = /^(note|comment|remark|description|reason)s?$/i;
const OBJECT_FILE = /\.(o|obj|bc)$/i;
const TOTALS = /^(grand )?(totals?|sum|mean|average):?$/i;
const MARKDOWN_RULE = /^(```\w*|[|: -]*--[|: -]*)$/gm;
/** The first wins a tie, so the comma, which text and numbers hold most often, is last. */
const SEPARATORS = ['\t', ';', '|', ','];
/** A header lies within this many rows, and this many tell the separator. */
const TOP_ROWS = 10;

const isObject = (cell = ''): boolean => OBJECT_FILE.test(cell);
const isHeader = (cell = ''): boolean => HEADERS.some((header) => header.test(cell));
const isLabel = (cell: string): boolean => isHeader(cell) || NOTES.test(cell);

/** The cells that name modules, in a list of lines or a spreadsheet's table. */
export function namesInTable(text: string, source: string): string[] {
  const rows = rowsOf(text.replace(/\r\n?/g, '\n').replace(MARKDOWN_RULE, ''), source);
  const headerAt = headerIndex(rows, (row) => row);
  const header = rows[headerAt] ?? [];
  const body = rows.slice(headerAt + 1);
  const firstObject = body.findIndex((row) => row.some(isObject));
  const last = body.at(-1)?.filter(Boolean) ?? [];
  const isOneLine = headerAt < 0 && firstObject === body.length - 1 && last.length > 1 && last.slice(1).every(isObject);
  if (isOneLine) return last.filter(isObject);
  const columns = moduleColumns(header, body);
  if (columns.length > 1) {
    const names = columns.map((column) => (header[column] ? `"${header[column]}"` : column + 1));
    throw new UserError(
      `${source} may name its modules in the columns ${names.join(' and ')}. ` +
        'Give every column a header, Module for the one to read, or list one name a line.',
    );
  }
  const [column] = columns;
  return body
    .filter((row, index) => isHeader(header[column]) || index >= firstObject || !isTitle(row))
    .map((row) => (column === undefined ? (row.find(Boolean) ?? '') : row[column]))
    .filter((cell) => cell && cell !== header[column]);
}

function rowsOf(text: string, source: string): string[][] {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter: separatorOf(text), newline: '\n', comments: '#' });
  if (errors.length > 0)
    throw new UserError(`${source} has an unmatched quote in row ${(errors[0].row ?? 0) + 1}. Remove it.`);
  const rows = data.map((row) => row.map((cell) => cell.trim())).filter((row) => row.some(Boolean));
  const [aboveLast, last] = rows.slice(-2);
  return last && TOTALS.test(last[0]) && aboveLast.some(isObject) ? rows.slice(0, -1) : rows;
}

/** Papa guesses from rows of equal width, which a title or a note spoils. So it is shown the header, or else a module's row. */
function separatorOf(text: string): string {
  const lines = text.split('\n').filter((line) => line.trim() !== '' && !line.startsWith('#'));
  const cellsOf = (line: string, separator: string | RegExp = /[\t;|,]/): string[] =>
    line.split(separator).map((cell) => cell.trim().replace(/^"|"$/g, ''));
  const named = lines.slice(0, 2 * TOP_ROWS).filter((line) => cellsOf(line).some(isObject));
  // A separator sets a module's name apart, which a mark in a note does not.
  const fitting = SEPARATORS.filter((separator) => named.every((line) => cellsOf(line, separator).some(isObject)));
  const guess = (line: string): string | undefined => {
    const { errors, meta } = Papa.parse(line, { delimitersToGuess: fitting });
    return errors.some(({ type }) => type === 'Delimiter') ? undefined : meta.delimiter;
  };
  return [lines[headerIndex(lines, cellsOf)] ?? '', ...named].map(guess).find(Boolean) ?? ',';
}

/** The last row with a known label above the first module, or -1. */
function headerIndex<Row>(rows: Row[], cellsOf: (row: Row) => string[]): number {
  const firstObject = rows.findIndex((row) => cellsOf(row).some(isObject));
  const top = rows.slice(0, firstObject < 0 ? TOP_ROWS : firstObject).map((row) => cellsOf(row));
  const named = top.findLastIndex((cells) => cells.some(isHeader));
  return named >= 0 ? named : top.findLastIndex((cells) => cells.some(isLabel));
}

function isTitle(row: string[]): boolean {
  return /[\s:=]/.test(row.filter(Boolean).join(' '));
}

/** The columns that are likeliest to hold the modules. */
function moduleColumns(header: string[], body: string[][]): number[] {
  const width = body.reduce((widest, row) => Math.max(widest, row.length), header.length);
  const columns = Array.from({ length: width }, (_, column) => column).filter(
    (column) => !NOTES.test(header[column] ?? ''),
  );
  const withObjects = body.filter((row) => row.some(isObject));
  const objectsIn = (column: number): number => withObjects.filter((row) => isObject(row[column])).length;
  const headed = (among: number[]): number[] | undefined =>
    HEADERS.map((pattern) => among.filter((column) => pattern.test(header[column] ?? ''))).find(
      (fitting) => fitting.length > 0,
    );
  const holding = columns.filter((column) => objectsIn(column) > 0);
  const most = Math.max(...holding.map(objectsIn));
  const fullest = holding.filter((column) => objectsIn(column) === most);
  // Names need not have an extension, so a header gives way only to a column that is mostly object files.
  const likeliest = headed(holding) ?? (2 * most > body.length ? undefined : headed(columns)) ?? fullest;
  // Nothing tells whether a column of object files with no header holds notes or more of the list.
  const isBare = (column: number): boolean =>
    !header[column] && body.every((row) => !row[column] || isObject(row[column]));
  return columns.filter((column) => likeliest.includes(column) || (holding.includes(column) && isBare(column)));
}
