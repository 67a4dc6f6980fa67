// A run may hold out whole projects. Their figures say more about new code than those of any split.
import { least } from 'd3-array';
import * as z from 'zod';
import { describeGaps } from './coverage';
import { programReportSchema } from './program-sizes';
import { addComparisons, type Comparison, totalsSchema } from './reward';

/** The chosen checkpoint on one of `testCorpora`. */
export const testProjectSchema = z.object({
  name: z.string(),
  /** Over its modules, or a sample of them. */
  totals: totalsSchema,
  /** How many of those modules beat the heuristic, and the one that did worst. */
  wins: z.int().optional(),
  worst: z.object({ name: z.string(), reward: z.number() }).optional(),
  ...programReportSchema.shape,
  /** Why it may not be wholly held out. */
  caveat: z.string().optional(),
});
export type TestProject = z.infer<typeof testProjectSchema>;

export function winsAndWorst(rows: readonly { name: string; reward: number }[]): {
  wins: number;
  worst: TestProject['worst'];
} {
  const worst = least(rows, ({ reward }) => reward);
  return {
    wins: rows.filter(({ reward }) => reward > 0).length,
    worst: worst && { name: worst.name, reward: worst.reward },
  };
}

/** The real links where there are any, and else the estimate. */
export function linkedOf({ programs, totals }: TestProject): Comparison {
  return programs ? addComparisons(programs) : totals.linked;
}

/** Over several projects, each counts by its size. */
export function savedOn(projects: readonly TestProject[]): { linked: number; total: number } {
  return {
    linked: addComparisons(projects.map(linkedOf)).reward,
    total: addComparisons(projects.map(({ totals }) => totals.total)).reward,
  };
}

/** What a reader must know of these figures, in sentences. */
export function notesOn(projects: readonly TestProject[] = []): string[] {
  return projects.flatMap(({ name, totals, programNotes = [], caveat }) =>
    [caveat, describeGaps(totals), ...programNotes].flatMap((note) => (note ? `Test project ${name}: ${note}` : [])),
  );
}
