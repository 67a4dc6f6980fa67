import * as z from 'zod';
import { executedSchema } from './profile';
import { comparisonSchema } from './reward';

/** The `text` of a recorded executable or shared library: as its build makes it, and as a rebuild with the policy does. */
export const programSizeSchema = comparisonSchema.extend({ name: z.string() });
export type ProgramSize = z.infer<typeof programSizeSchema>;

/** The fields that an evaluation, a run's result and a model card have on a recorded corpus, and lack on any other. */
export const programReportSchema = z.object({
  programs: z.array(programSizeSchema).optional(),
  /** What a reader must know of those sizes, in sentences. */
  programNotes: z.array(z.string()).optional(),
  /** In their place, on a profiled corpus. */
  executed: executedSchema.optional(),
});
export type ProgramReport = z.infer<typeof programReportSchema>;

export const PROGRAMS_HELP = 'The text of each real link, as a rebuild with "whittle cc --policy" gives it.';
export const TUNED_ON_PROGRAMS = 'tuned on these programs, so not held out';
