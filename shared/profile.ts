// A profiled corpus holds the hot functions of one build, and says how to run the program that they came from.
import * as z from 'zod';
import { countOf } from './corpus';
import { BY_FUNCTION_PROBLEM } from './problems/registry';
import { comparisonSchema } from './reward';
import { rewardCommandSchema } from './reward-command';

/** What a run on a profiled corpus has, unless it is told otherwise. */
export const PROFILED_SETTINGS = { problem: BY_FUNCTION_PROBLEM, sampler: 'whole' } as const;

/** The share of the program's instructions that its hot functions execute. */
export const DEFAULT_COVERAGE = 0.98;

export const workloadSchema = z.object({
  command: rewardCommandSchema.shape.command,
  /** Where it runs. */
  directory: z.string().min(1),
  timeoutSeconds: rewardCommandSchema.shape.timeoutSeconds,
});
export type ProgramWorkload = z.infer<typeof workloadSchema>;

export const profileRequestSchema = z.object({
  corpus: z.string().trim().min(1),
  out: z.string().trim().min(1).optional(),
  program: z.string().optional(),
  /** A line as a shell would split it, though none runs it. */
  workload: z.string().max(10_000).optional(),
  directory: z.string().trim().min(1).optional(),
  timeoutSeconds: z.number().positive().max(86_400).optional(),
  profdata: z.string().trim().min(1).optional(),
  coverage: z.number().gt(0).max(1).optional(),
});
export type ProfileRequest = z.infer<typeof profileRequestSchema>;

/** `CORPUS/profile/profile.json`. An estimate is of executed instructions: see `parseInstructionCounts`. */
export const profileSchema = z.object({
  version: z.literal(1),
  program: z.string().optional(),
  workload: workloadSchema.optional(),
  /** Whether the build's own commands lack the profile, so that an export has to bring it along. */
  addsProfile: z.boolean(),
  /** Of the whole build, cold functions included. */
  estimate: z.number(),
  modules: z.array(
    z.object({
      name: z.string(),
      /** The end of its source's path. */
      source: z.string(),
      /** Of the whole module that it was cut from. */
      estimate: z.number(),
      functions: z.array(z.object({ symbol: z.string(), name: z.string(), estimate: z.number() })),
    }),
  ),
});
export type Profile = z.infer<typeof profileSchema>;

export interface ProfileReport extends Profile {
  root: string;
  warnings: string[];
}

/** The instructions that a profiled program executes, under LLVM's allocator and under a policy. */
export const executedSchema = z.object({
  /** By valgrind, in a run of the workload. Otherwise they are estimated from the profile. */
  counted: z.boolean(),
  total: comparisonSchema,
  /** The hot ones. */
  functions: z.array(comparisonSchema.extend({ module: z.string(), name: z.string(), choice: z.string() })),
  notes: z.array(z.string()),
});
export type Executed = z.infer<typeof executedSchema>;

export function describeCounting({ counted }: Pick<Executed, 'counted'>): string {
  return counted ? 'counted by valgrind in a run of the workload' : 'estimated from the profile';
}

export function describeProfile({ modules, estimate }: Profile): string {
  const hot = modules.flatMap(({ functions }) => functions);
  const share = hot.reduce((total, each) => total + each.estimate, 0) / estimate;
  return `${countOf(hot.length, 'hot function')} in ${countOf(modules.length, 'module')}, with ${(100 * share).toFixed(1)}% of the build's estimated instructions`;
}

export const WITH_CHOICE =
  "with each function under the best of a few policies, and LLVM's allocator where that is better";
