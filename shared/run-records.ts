import * as z from 'zod';
import { holdOutSchema } from './hold-out';
import { programReportSchema } from './program-sizes';
import { comparisonSchema, totalsSchema } from './reward';
import { testProjectSchema } from './test-projects';

export const SPLITS = ['train', 'validation', 'test'] as const;
export type Split = (typeof SPLITS)[number];

export const runStatusSchema = z.object({
  version: z.literal(1),
  /** `interrupted` is never stored: it is a `running` run whose process is gone. */
  state: z.enum(['queued', 'running', 'paused', 'interrupted', 'finished', 'failed']),
  /** What the run is doing, such as "Compiling baselines 12/37". */
  activity: z.string(),
  /** The last finished step; -1 before the warm start ends. */
  step: z.int(),
  seconds: z.number(),
  compiles: z.number(),
  /** From 0 to 1. */
  progress: z.number(),
  secondsLeft: z.number().optional(),
  bestStep: z.int().optional(),
  createdAt: z.iso.datetime(),
  pid: z.int().optional(),
  error: z.string().optional(),
});
export type RunStatus = z.infer<typeof runStatusSchema>;

const moduleKey = {
  /** An index into the config's `corpora`, then its `testCorpora`. */ corpus: z.int(),
  name: z.string(),
};

/** `RUN/setup.json`: what the run found when it began. */
export const runSetupSchema = z.object({
  version: z.literal(1),
  /** The version of Whittle that began the run. The first release did not record it. */
  whittle: z.string().optional(),
  compiler: z.object({ path: z.string(), version: z.string(), identity: z.string() }),
  /** What chooses the best checkpoint: the real links of a recorded build, or else a split. */
  chosenOn: z.enum(['programs', 'validation', 'train']),
  /** The bound on the samples, as it was when the run began. */
  sampleMegabytes: z.number().optional(),
  /** With an initial policy: whether all that it was trained on is known, and so kept out of the test modules. */
  knowsAncestors: z.boolean().optional(),
  modules: z.array(
    z.object({
      ...moduleKey,
      split: z.enum(SPLITS),
      /** It lies outside the sample that its split is measured on. */
      unsampled: z.boolean().optional(),
      /** Equal for modules that were compiled from one source. */
      source: z.string().optional(),
      /** Of its files and its command, in a run that began without an inputs.json. */
      digest: z.string().optional(),
    }),
  ),
  skipped: z.array(z.object({ ...moduleKey, reason: z.string() })),
});
export type RunSetup = z.infer<typeof runSetupSchema>;

export const moduleRowSchema = z.object({
  ...moduleKey,
  split: z.enum(SPLITS),
  baseline: z.number(),
  policy: z.number(),
  reward: z.number(),
  /** The smallest size that any compile of the module has had. `policy - best` is the headroom left. */
  best: z.number(),
  decisions: z.int(),
  /** Beside a cost by function: the time of a compile with the policy, the channel included, and without it. */
  seconds: z.number().optional(),
  baselineSeconds: z.number().optional(),
});
export type ModuleRow = z.infer<typeof moduleRowSchema>;

/** `RUN/modules/<step>.json`: the modules that the step compiled. Test modules are in the result only. */
export const moduleTableSchema = z.object({
  version: z.literal(1),
  step: z.int(),
  rows: z.array(moduleRowSchema),
  totals: z.partialRecord(z.enum(SPLITS), totalsSchema).optional(),
  ...programReportSchema.shape,
});
export type ModuleTable = z.infer<typeof moduleTableSchema>;

/** Where a policy has alternatives: a split's cost with the choice among them, as `whittle cc` makes it. */
export const chosenSchema = comparisonSchema.extend({ split: z.enum(SPLITS) });

/** `RUN/result.json`: the chosen checkpoint, acting greedily on each split or on its sample. */
export const runResultSchema = z.object({
  version: z.literal(1),
  step: z.int(),
  /** A split without modules is absent. With no `test`, the result is measured on training data. */
  splits: z.partialRecord(z.enum(SPLITS), totalsSchema),
  /** The run's modules of each corpus, whatever their split, and those of all its corpora together. */
  corpora: z.array(totalsSchema),
  all: totalsSchema,
  /** The reward command's costs for the training modules: one a trace, or a single one. */
  command: z.array(comparisonSchema).optional(),
  ...programReportSchema.shape,
  chosen: chosenSchema.optional(),
  /** One for each of `testCorpora`. */
  testProjects: z.array(testProjectSchema).optional(),
  /** Which kind of hold-out each figure is. */
  holdOut: holdOutSchema.optional(),
  rows: z.array(moduleRowSchema),
  /** The modules that were to be measured, and have no row. */
  failures: z.array(z.object({ ...moduleKey, split: z.enum(SPLITS), reason: z.string() })),
});
export type RunResult = z.infer<typeof runResultSchema>;

/** A line of `RUN/failures.jsonl`. */
export const runFailureSchema = z.object({
  ...moduleKey,
  step: z.int(),
  reason: z.string(),
  stderr: z.string(),
  /** A shell command that repeats the compile with the same decisions. */
  reproducer: z.string(),
});
export type RunFailure = z.infer<typeof runFailureSchema>;
