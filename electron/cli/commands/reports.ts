import { countsBytes, PROBLEM_INFO, type ProblemName } from '../../../shared/problems';
import type { Comparison, Totals } from '../../../shared/reward';

export function percent(share: number): string {
  return `${(100 * share).toFixed(2)}%`;
}

export function amount(cost: number): string {
  return Number.isInteger(cost) ? String(cost) : cost.toFixed(1);
}

export function describeChange({ baseline, policy, reward }: Comparison, unit = ''): string {
  return `${amount(baseline)} -> ${amount(policy)}${unit && ` ${unit}`}, ${percent(reward)} saved`;
}

export function describeTotals(label: string, { total, linked }: Pick<Totals, 'total' | 'linked'>, problem: ProblemName): string {
  const cost = countsBytes(problem)
    ? `objects  ${describeChange(total, 'bytes')}`
    : `${PROBLEM_INFO[problem].unit} (a proxy for run time)  ${describeChange(total)}`;
  return `${label}\n  ${cost}\n  linked   ${describeChange(linked, 'bytes')}`;
}

export function describeFailure(failure: { name: string; reason: string; stderr?: string; reproducer?: string }): string {
  const { name, reason, stderr, reproducer } = failure;
  return [`${name}: ${reason}`, stderr, reproducer && `Reproduce it with: ${reproducer}`].filter(Boolean).join('\n');
}
