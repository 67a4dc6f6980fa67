import Papa from 'papaparse';

/** Text that a spreadsheet would run as a formula gets a leading quote. Numbers stay numbers. */
export function csvText(lines: unknown[][]): string {
  // Papa's own pattern misses a formula that spans lines.
  return Papa.unparse(lines, { escapeFormulae: /^\s*[=+\-@]|^[\t\r]/ });
}
