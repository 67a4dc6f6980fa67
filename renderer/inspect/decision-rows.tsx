import { type Decision, disagrees, type FunctionChange, type ModuleInspection } from '../../shared/inspection';
import { PROBLEM_INFO } from '../../shared/problems/registry';
import type { ProblemName } from '../../shared/run-config';
import { Badge } from '../ui/badge';
import { numberColumn, textColumn } from '../ui/columns';
import type { Column } from '../ui/data-table';
import { folderName, formatPercent } from '../ui/format';
import { briefName } from './short-name';

export interface DecisionRow extends Decision {
  index: number;
  from?: FunctionChange;
  to?: FunctionChange;
}

export function decisionRows({ decisions, functions }: ModuleInspection): DecisionRow[] {
  return decisions.map((decision, index) => ({
    ...decision,
    index,
    from: functions[decision.caller ?? -1],
    to: functions[decision.callee ?? -1],
  }));
}

/** Only those that some decision has a value for. */
export function decisionColumns(problem: ProblemName, rows: readonly DecisionRow[]): Column<DecisionRow>[] {
  const { actionText, siteTitle, teacher } = PROBLEM_INFO[problem];
  const named = (end: 'from' | 'to', header: string): Column<DecisionRow> =>
    textColumn(header, (row) => row[end]?.name, { mono: true, cell: (row) => briefName(row[end]?.name ?? '') });
  const words = (action?: number): string | undefined => (action === undefined ? undefined : actionText(action));
  const columns: Column<DecisionRow>[] = [
    numberColumn('#', 52, (row) => row.index + 1, { help: 'The order in which clang asked' }),
    named('from', siteTitle),
    named('to', 'Callee'),
    textColumn('Line', (row) => row.location, { grow: 0.5, least: 70, cell: (row) => folderName(row.location ?? '') }),
    textColumn('Policy', (row) => words(row.action), { width: 104 }),
    numberColumn('Prob.', 66, (row) => row.probability, {
      help: 'The probability that the policy gives to its own choice',
      format: formatPercent,
    }),
    textColumn(teacher.name, (row) => words(row.heuristic), {
      width: 92,
      help: `The choice of ${teacher.help}, where the policy disagrees.`,
      cell: (row) =>
        disagrees(row) ? <Badge tone="warning">{words(row.heuristic)}</Badge> : <span className="muted">same</span>,
    }),
  ];
  return columns.filter(({ value }) => rows.length === 0 || rows.some((row) => value?.(row) !== undefined));
}
