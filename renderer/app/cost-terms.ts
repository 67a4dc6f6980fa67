import { LINKED_ASSUMES } from '../../shared/linked-estimate';
import { countsBytes, type ProblemName } from '../../shared/problems/registry';
import { formatCount, formatNumber } from '../ui/format';

/** How the screens speak of what a problem makes small. */
export interface CostTerms {
  /** Bytes, which also have a linked size. Any other cost is a proxy, shown with the compile time beside it. */
  isSize: boolean;
  /** Starts a sentence or heads a column. */
  noun: string;
  /** Follows a number. */
  unit: string;
  /** Labels a reward. */
  saved: string;
  format: (cost: number) => string;
}

const BYTES: CostTerms = { isSize: true, noun: 'Bytes', unit: 'bytes', saved: 'Bytes saved', format: formatCount };
const SPILLS: CostTerms = {
  isSize: false, noun: 'Spill cost', unit: 'spill cost', saved: 'Spill cost saved (proxy)', format: formatNumber,
};

export const LINKED_HELP = `"Linked" is an estimate. ${LINKED_ASSUMES}`;
export const PROXY_HELP = 'Spills, reloads and copies, weighted by block frequency: a proxy, not a run time.';

export function termsOf(problem: ProblemName): CostTerms {
  return countsBytes(problem) ? BYTES : SPILLS;
}

export function formatGrowth({ format }: CostTerms, growth: number): string {
  return (growth > 0 ? '+' : '') + format(growth);
}

export function formatChange({ format, unit }: CostTerms, before: number, after: number): string {
  return `${format(before)} → ${format(after)} ${unit}`;
}
