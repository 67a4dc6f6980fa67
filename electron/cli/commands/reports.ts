import type { Comparison, Totals } from '../../../shared/reward';

export function percent(share: number): string {
  return `${(100 * share).toFixed(2)}%`;
}

export function describeTotals(label: string, { total, linked }: Pick<Totals, 'total' | 'linked'>): string {
  const describe = ({ baseline, policy, reward }: Comparison): string => `${baseline} -> ${policy} bytes, ${percent(reward)} saved`;
  return `${label}\n  objects  ${describe(total)}\n  linked   ${describe(linked)}`;
}

export function describeFailure(failure: { name: string; reason: string; stderr?: string; reproducer?: string }): string {
  const { name, reason, stderr, reproducer } = failure;
  return [`${name}: ${reason}`, stderr, reproducer && `Reproduce it with: ${reproducer}`].filter(Boolean).join('\n');
}
