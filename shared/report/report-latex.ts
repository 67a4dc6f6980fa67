import { cellsOf, legendOf, REPORT_COLUMNS } from './cells';
import type { Report, ReportTable } from './report';

const SYMBOLS: Record<string, string | undefined> = {
  ...Object.fromEntries([...'#$%&_{}'].map((special) => [special, `\\${special}`])),
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '"': '\\texttt{"}',
  '`': '\\textasciigrave{}',
  // After a row's end, these would be read as its options.
  '[': '{[}',
  ']': '{]}',
  '*': '{*}',
  '±': '$\\pm$',
  '−': '$-$',
  '–': '--',
  '…': '\\dots{}',
};
/** The letters outside ASCII that pdfLaTeX sets with no package. */
const ACCENTED = /[À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ]/;

/** LaTeX sets `\@nodocument` to `\relax` once a document has begun. */
const OPENING = String.raw`% Compile this file by itself, or \input it in a paper. It needs no package.
\expandafter\ifx\csname @nodocument\endcsname\relax\def\whittleend{}\else
\documentclass{article}\def\whittleend{\end{document}}\begin{document}\fi`;

/** Whatever it holds, it is set as text. A character that pdfLaTeX may lack is shown by its code point. */
export function latexText(text: string): string {
  return text.normalize().replace(/-(?=-)|[^A-Za-z0-9 .,:;=+()/'!?@-]/gu, (character) => {
    if (character === '-') return '-{}';
    const codePoint = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    return SYMBOLS[character] ?? (ACCENTED.test(character) ? character : `{[U+${codePoint}]}`);
  });
}

function latexTable(table: ReportTable, notes: string[]): string {
  const line = (cells: string[]): string => `${cells.map(latexText).join(' & ')} \\\\`;
  const caption = [legendOf(table), ...table.notes, ...notes].map(latexText).join('\n');
  return String.raw`\begin{table}[htbp]
\caption[${latexText(table.title)}]{${latexText(table.title)}.
${caption}}
\medskip\footnotesize\setlength{\tabcolsep}{3pt}\renewcommand{\arraystretch}{1.2}
\centerline{\begin{tabular}{l${'r'.repeat(REPORT_COLUMNS.length - 1)}}
\hline
${line(REPORT_COLUMNS.map(({ header }) => header))}
\hline
${table.rows.map((row) => line(cellsOf(row))).join('\n')}
\hline
\end{tabular}}
\end{table}`;
}

export function reportLatex({ tables, notes }: Report): string {
  return [OPENING, ...tables.map((table) => latexTable(table, notes)), '\\whittleend'].join('\n\n');
}
