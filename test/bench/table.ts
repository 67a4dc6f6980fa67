export interface Table {
  title: string;
  /** The first row's keys head the columns. */
  rows: Record<string, string | number>[];
}

export type Benchmark = (flags: string[]) => Promise<Table | Table[]>;

/** Markdown, ready for the docs. */
export function formatTable({ title, rows }: Table): string {
  const heads = Object.keys(rows[0]);
  const cells = rows.map((row) => heads.map((head) => String(row[head] ?? '')));
  const widths = heads.map((head, column) => Math.max(head.length, ...cells.map((row) => row[column].length)));
  const line = (row: string[]) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  return [title, '', line(heads), line(widths.map((width) => '-'.repeat(width))), ...cells.map(line)].join('\n');
}
