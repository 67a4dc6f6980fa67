import { describeGaps, describeScope } from '../../../shared/coverage';
import { HOLD_OUTS } from '../../../shared/hold-out';
import { costOf, type ProblemName, type Subject } from '../../../shared/problems/registry';
import { describeCounting, type Executed, WITH_CHOICE } from '../../../shared/profile';
import { type ProgramReport, TUNED_ON_PROGRAMS } from '../../../shared/program-sizes';
import { addComparisons, type Comparison, type Totals } from '../../../shared/reward';
import { LINKED } from '../../../shared/size-cost';
import type { TestProject } from '../../../shared/test-projects';

export const LINKED_NOTE = LINKED.help;
export const HOTTEST_SHOWN = 10;

/** Such as "4.00% saved" or "4.00% larger". */
export function saving(reward: number): string {
  const digits = Math.abs(100 * reward).toFixed(2);
  return `${digits}% ${reward < 0 && Number(digits) > 0 ? 'larger' : 'saved'}`;
}

export function amount(cost: number): string {
  return Number.isInteger(cost) ? String(cost) : cost.toFixed(1);
}

export function describeChange({ baseline, policy, reward }: Comparison, unit = ''): string {
  return `${amount(baseline)} -> ${amount(policy)}${unit && ` ${unit}`}, ${saving(reward)}`;
}

export function describeTotals(
  label: string,
  { total, linked, ...coverage }: Totals,
  subject: Subject,
  holdOut?: string,
): string {
  const { byFunction, unit, basis } = costOf(subject);
  const cost = byFunction ? `${unit}  ${describeChange(total)} (${basis})` : `objects  ${describeChange(total, unit)}`;
  const lines = [cost, `linked   ${describeChange(linked, 'bytes')} (an estimate)`, describeGaps(coverage)];
  return [`${label} (${describeScope(coverage)})${holdOut ? `: ${holdOut}` : ''}`, ...lines.filter(Boolean)].join(
    '\n  ',
  );
}

/** No lines unless the corpus was recorded. `tuned` says that the policy was trained on these programs. */
export function describePrograms({ programs, programNotes = [], executed }: ProgramReport, tuned = false): string[] {
  if (executed) return describeExecuted(executed, tuned);
  if (!programs) return programNotes;
  const rows = programs.length > 1 ? [...programs, { name: 'together', ...addComparisons(programs) }] : programs;
  return [
    `programs (the text of each real link${tuned ? `; ${TUNED_ON_PROGRAMS}` : ''})`,
    ...rows.map((row) => `  ${row.name}  ${describeChange(row, 'bytes')}`),
    ...programNotes,
  ];
}

function describeExecuted(executed: Executed, tuned: boolean): string[] {
  return [
    `executed instructions (${describeCounting(executed)}${tuned ? `; ${HOLD_OUTS.executed}` : ''})`,
    ...executed.functions.slice(0, HOTTEST_SHOWN).map((row) => `  ${row.name}  ${describeChange(row)}`),
    `  the whole program  ${describeChange(executed.total)}`,
    ...executed.notes,
  ];
}

export function describeChosen(chosen: (Comparison & { split?: string }) | undefined): string[] {
  return chosen ? [`${chosen.split ? `${chosen.split}, ` : ''}${WITH_CHOICE}\n  ${describeChange(chosen)}`] : [];
}

export function describeProjects(projects: TestProject[] | undefined, problem: ProblemName): string[] {
  return (projects ?? []).flatMap(({ name, totals, programs = [] }) => [
    describeTotals(`test project ${name}`, totals, { problem }, HOLD_OUTS.testProjects),
    ...programs.map((program) => `  program  ${describeChange(program, 'bytes')} (the real link of ${program.name})`),
  ]);
}

export function describeFailure(failure: {
  name: string;
  reason: string;
  stderr?: string;
  reproducer?: string;
}): string {
  const { name, reason, stderr, reproducer } = failure;
  return [`${name}: ${reason}`, stderr, reproducer && `Reproduce it with: ${reproducer}`].filter(Boolean).join('\n');
}
