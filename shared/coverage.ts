import * as z from 'zod';
import { countOf } from './corpus';

/** Which modules a figure rests on, and which it lacks. */
export const coverageSchema = z.object({
  /** Those that compiled both under LLVM's heuristic and under the policy. */
  modules: z.int(),
  /** Those that compiled under the heuristic only. They earn nothing. */
  failed: z.int().default(0),
  /** Those that could not be measured at all. */
  leftOut: z.int().default(0),
  /** Those outside the sample. */
  unsampled: z.int().default(0),
});
export type Coverage = z.infer<typeof coverageSchema>;

/** Such as "8 modules", or "a sample of 64 of 6,000 modules". */
export function describeScope({ modules, failed, leftOut, unsampled }: Coverage): string {
  const tried = modules + failed + leftOut;
  return unsampled > 0
    ? `a sample of ${tried.toLocaleString('en')} of ${countOf(tried + unsampled, 'module')}`
    : countOf(tried, 'module');
}

/** What a figure lacks, in whole sentences. Empty when it lacks nothing. */
export function describeGaps({ failed, leftOut }: Pick<Coverage, 'failed' | 'leftOut'>): string {
  return [
    failed > 0 &&
      `The policy failed on ${countOf(failed, 'module')}, counted as no saving: the true figure may be far worse.`,
    leftOut > 0 && `It lacks ${countOf(leftOut, 'module')} that could not be measured.`,
  ]
    .filter(Boolean)
    .join(' ');
}
