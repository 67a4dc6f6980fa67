import { type Decision, disagrees, type FunctionChange, type ModuleInspection } from '../../shared/inspection';
import { PROBLEM_INFO } from '../../shared/problems/registry';
import type { ProblemName } from '../../shared/run-config';
import { Badge } from '../ui/badge';
import type { Column } from '../ui/data-table';
import { folderName, formatCount, formatPercent } from '../ui/format';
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
  const named = (id: 'from' | 'to', header: string): Column<DecisionRow> => ({
    id,
    header,
    mono: true,
    value: (row) => row[id]?.name,
    cell: (row) => briefName(row[id]?.name ?? ''),
  });
  const words = (action?: number): string | undefined =>
    action === undefined ? undefined : PROBLEM_INFO[problem].actionText(action);
  const columns: Column<DecisionRow>[] = [
    {
      id: 'index',
      header: '#',
      help: 'The order in which clang asked',
      width: 52,
      value: (row) => row.index + 1,
      format: formatCount,
    },
    named('from', PROBLEM_INFO[problem].siteTitle),
    named('to', 'Callee'),
    {
      id: 'line',
      header: 'Line',
      grow: 0.5,
      least: 70,
      value: (row) => row.location,
      cell: (row) => folderName(row.location ?? ''),
    },
    { id: 'policy', header: 'Policy', width: 104, value: (row) => words(row.action) },
    {
      id: 'probability',
      header: 'Prob.',
      help: 'The probability that the policy gives to its own choice',
      width: 66,
      value: (row) => row.probability,
      format: (share) => formatPercent(share),
    },
    {
      id: 'heuristic',
      header: PROBLEM_INFO[problem].teacher.name,
      width: 92,
      help: `The choice of ${PROBLEM_INFO[problem].teacher.help}, where the policy disagrees.`,
      value: (row) => words(row.heuristic),
      cell: (row) =>
        disagrees(row) ? <Badge tone="warning">{words(row.heuristic)}</Badge> : <span className="muted">same</span>,
    },
  ];
  return columns.filter(({ value }) => rows.length === 0 || rows.some((row) => value?.(row) !== undefined));
}
