import { realpath } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { visible } from '../../../shared/consent';
import { UserError } from '../../../shared/errors';
import { cellsOf, legendOf, REPORT_COLUMNS } from '../../../shared/report/cells';
import type { Report, ReportOptions, ReportTable } from '../../../shared/report/report';
import { reportCsv } from '../../../shared/report/report-csv';
import { reportLatex } from '../../../shared/report/report-latex';
import { reportOn } from '../../library/report/report';
import { scoresIn } from '../../library/report/score';
import { runsAt } from '../../library/run-folders';

const FORMS = {
  json: (report: Report): string => JSON.stringify(report, null, 2),
  csv: reportCsv,
  latex: reportLatex,
};
type Form = keyof typeof FORMS;

export function addReportCommand(program: Command): void {
  program
    .command('report')
    .description('tabulate finished runs, with intervals over seeds and paired comparisons')
    .argument('<run...>', "runs, or folders of runs such as a sweep's")
    .option('--baseline <name>', 'the row that the others are compared with (default: the first)')
    .option('--objects', 'sum the object files, in place of the linked size')
    .option('--by-project', 'add a table for each test project')
    .addOption(new Option('--json', 'print JSON').conflicts(['csv', 'latex']))
    .addOption(new Option('--csv', 'print CSV').conflicts('latex'))
    .option('--latex', 'print LaTeX, which compiles alone or inside a paper')
    .action(printReport);
}

async function printReport(folders: string[], options: ReportOptions & Partial<Record<Form, true>>): Promise<void> {
  const runs = await runsAt(folders);
  const scores = await Promise.all(folders.map(async (folder) => scoresIn(await realpath(folder))));
  const report = await reportOn(runs, options, [...new Set(scores.flat())]);
  if (report.tables.length === 0) throw new UserError(`There is nothing to report.\n${reportText(report)}`);
  const form = (Object.keys(FORMS) as Form[]).find((name) => options[name]);
  console.log(form ? FORMS[form](report) : reportText(report));
}

export function reportText({ tables, notes }: Report): string {
  return [...tables.map(tableLines), notes]
    .map((lines) => lines.map(visible).join('\n'))
    .join('\n\n')
    .trimEnd();
}

function tableLines(table: ReportTable): string[] {
  const rows = [REPORT_COLUMNS.map(({ header }) => header), ...table.rows.map((row) => cellsOf(row).map(visible))];
  const aligned = (cell: string, column: number): string => {
    const width = Math.max(...rows.map((cells) => cells[column].length));
    return column === 0 ? cell.padEnd(width) : cell.padStart(width);
  };
  return [table.title, ...rows.map((cells) => `  ${cells.map(aligned).join('  ')}`), legendOf(table), ...table.notes];
}
