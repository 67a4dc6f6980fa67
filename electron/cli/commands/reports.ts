import { describeGaps, describeScope } from '../../../shared/coverage';
import { HOLD_OUTS } from '../../../shared/hold-out';
import { costOf, type ProblemName } from '../../../shared/problems/registry';
import { type ProgramReport, TUNED_ON_PROGRAMS } from '../../../shared/program-sizes';
import { addComparisons, type Comparison, type Totals } from '../../../shared/reward';
import { LINKED } from '../../../shared/size-cost';
import type { TestProject } from '../../../shared/test-projects';

export const LINKED_NOTE = LINKED.help;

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
  problem: ProblemName,
  holdOut?: string,
): string {
  const { byFunction, unit } = costOf(problem);
  const cost = byFunction
    ? `${unit} (a proxy for run time)  ${describeChange(total)}`
    : `objects  ${describeChange(total, unit)}`;
  const lines = [cost, `linked   ${describeChange(linked, 'bytes')} (an estimate)`, describeGaps(coverage)];
  return [`${label} (${describeScope(coverage)})${holdOut ? `: ${holdOut}` : ''}`, ...lines.filter(Boolean)].join(
    '\n  ',
  );
}

/** No lines unless the corpus was recorded. `tuned` says that the policy was trained on these programs. */
export function describePrograms({ programs, programNotes = [] }: ProgramReport, tuned = false): string[] {
  if (!programs) return programNotes;
  const rows = programs.length > 1 ? [...programs, { name: 'together', ...addComparisons(programs) }] : programs;
  return [
    `programs (the text of each real link${tuned ? `; ${TUNED_ON_PROGRAMS}` : ''})`,
    ...rows.map((row) => `  ${row.name}  ${describeChange(row, 'bytes')}`),
    ...programNotes,
  ];
}

export function describeProjects(projects: TestProject[] | undefined, problem: ProblemName): string[] {
  return (projects ?? []).flatMap(({ name, totals, programs = [] }) => [
    describeTotals(`test project ${name}`, totals, problem, HOLD_OUTS.testProjects),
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
