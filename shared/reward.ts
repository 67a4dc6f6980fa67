import * as z from 'zod';
import { coverageSchema } from './coverage';
import { sum } from './statistics';

/** A cost under LLVM's heuristic and under a policy. */
export const comparisonSchema = z.object({ baseline: z.number(), policy: z.number(), reward: z.number() });
export type Comparison = z.infer<typeof comparisonSchema>;

/** The sum of the modules' costs, and for any problem an estimate of their size in bytes once they are linked. */
export const totalsSchema = coverageSchema.extend({ total: comparisonSchema, linked: comparisonSchema });
export type Totals = z.infer<typeof totalsSchema>;

/** ml-compiler-opt's reward: the share saved, so positive beats the heuristic. */
export function rewardOf(baseline: number, policy: number): number {
  return 1 - (policy + 0.01) / (baseline + 0.01);
}

export function compare(baseline: number, policy: number): Comparison {
  return { baseline, policy, reward: rewardOf(baseline, policy) };
}

export function addComparisons(parts: readonly Omit<Comparison, 'reward'>[]): Comparison {
  return compare(sum(parts.map(({ baseline }) => baseline)), sum(parts.map(({ policy }) => policy)));
}
