import * as z from 'zod';
import { CORPUS_LIMITS } from './corpus';
import { flagRulesSchema } from './flag-rules';
import { DEFAULT_PROBLEM, OWN_LEARNER, PROBLEM_INFO, type ProblemName, PROBLEMS } from './problems/registry';
import { redisUrlSchema } from './redis-url';
import { rewardCommandSchema } from './reward-command';

export { PROBLEMS, type ProblemName };
export const SAMPLERS = ['bucketed', 'shuffled', 'whole'] as const;
export const MODES = ['interactive', 'development'] as const;
export type SamplerName = (typeof SAMPLERS)[number];

/** As an initial policy, it asks for the warm start. */
export const NO_POLICY = 'none';

/** How long a run trains when it is given neither `steps` nor `minutes`. */
export const DEFAULT_MINUTES = 5;

export const corpusChoiceSchema = z.strictObject({
  path: z.string().min(1),
  /** Module names. Every usable module when absent. */
  subset: z.array(z.string()).max(CORPUS_LIMITS.modules).optional(),
  flagRules: flagRulesSchema.optional(),
});
export type CorpusChoice = z.infer<typeof corpusChoiceSchema>;

const count = z.int().positive();
const share = z.number().min(0).max(0.45);

const defaultUnits = PROBLEMS.map(
  (problem) => `${PROBLEM_INFO[problem].hiddenUnits.join(', ') || 'none'} for ${problem}`,
).join('; ');

/** The settings that every run has. Its learner declares the rest. The form takes its labels and help from the metadata. */
export const commonConfigSchema = z.strictObject({
  version: z.literal(1).default(1),
  corpora: z.array(corpusChoiceSchema).min(1).max(1000),
  /** The folders of projects that are held out whole, and measured once at the end. */
  testCorpora: z.array(z.string().min(1)).max(1000).optional(),
  /** Names of modules that go into training, whatever split they are dealt. */
  trainOn: z.array(z.string()).max(CORPUS_LIMITS.modules).optional(),
  problem: z
    .enum(PROBLEMS)
    .default(DEFAULT_PROBLEM)
    .meta({ title: 'Problem', description: 'The LLVM decision to learn.' }),
  learner: z.string().default(OWN_LEARNER),
  sampler: z.enum(SAMPLERS).default('bucketed').meta({
    title: 'Sampler',
    description: 'Draws the modules of a step: evenly by size, without replacement, or the whole subset as one reward.',
  }),
  objective: z.enum(['linked', 'object']).default('linked').meta({
    unit: 'bytes',
    title: 'Objective',
    description:
      "linked is the executable's size: the real link on a recorded corpus, and else an estimate. object sums the object files.",
  }),
  steps: count.optional().meta({ title: 'Steps', description: 'Stop after this many steps.' }),
  minutes: z
    .number()
    .positive()
    .optional()
    .meta({ title: 'Minutes', description: 'Stop after this long, warm start included.' }),
  seed: z.int().nonnegative().default(0).meta({ title: 'Seed', description: 'Fixes every random draw of training.' }),
  validationShare: share.default(0.2).meta({
    title: 'Validation share',
    description: 'Modules that choose the best checkpoint and are never trained on.',
  }),
  testShare: share.default(0.2).meta({
    title: 'Test share',
    description: 'Modules of the same project that are measured once, after the policy is chosen.',
  }),
  sampleMegabytes: z.number().positive().optional().meta({
    title: 'Measured sample (MB)',
    description:
      'A split with more bitcode is measured on a sample. When empty, 1.5 times the square root of the minutes.',
  }),
  splitSeed: z.int().nonnegative().default(0).meta({
    title: 'Split seed',
    description: 'Fixes the split. Runs that share it and their minutes are measured on the same modules.',
  }),
  hiddenUnits: z
    .array(count.max(512))
    .max(4)
    .optional()
    .meta({ title: 'Hidden units', description: `The width of each hidden layer. When empty: ${defaultUnits}.` }),
  features: z.string().max(4000).optional().meta({
    title: 'Features',
    description:
      'What the network reads: names, with * for any text. "!NAME" leaves one out. The usual set when empty.',
  }),
  vocabulary: z.string().min(1).optional().meta({
    unit: 'bytes',
    title: 'IR2Vec vocabulary',
    description: 'A JSON file with which clang 22 adds embeddings of the caller and the callee to the features.',
  }),
  initialPolicy: z.string().optional().meta({
    title: 'Initial policy',
    description:
      'A policy folder or checkpoint to go on from. When empty, recorded programs start from the built-in policy, and "none" starts from LLVM’s heuristic.',
  }),
  clang: z
    .string()
    .optional()
    .meta({ title: 'Compiler', description: 'The clang to run. Found by a probe compile when empty.' }),
  mode: z.enum(MODES).default('interactive').meta({
    title: 'Mode',
    description:
      'interactive answers a stock clang over a pipe; development hands the policy folder to a clang built with TFLite.',
  }),
  jobs: count.max(1024).optional().meta({ title: 'Jobs', description: 'Compiles at a time. All cores when empty.' }),
  redis: redisUrlSchema.optional().meta({
    title: 'Redis URL',
    description: "Compile on this server's workers. A password in it is kept apart from the run.",
  }),
  timeoutSeconds: z
    .number()
    .positive()
    .max(86_400)
    .default(60)
    .meta({ title: 'Timeout (s)', description: 'A compile that takes longer is killed and costs that rollout only.' }),
  memoryLimitMb: z
    .int()
    .min(256)
    .max(2 ** 24)
    .default(4096)
    .meta({ title: 'Memory limit (MB)', description: 'A compile that asks for more fails. Linux only.' }),
  cache: z
    .boolean()
    .default(true)
    .meta({ title: 'Cache', description: 'Reuse a compile whose decisions were already tried.' }),
  /** The recorded programs that a search tunes. All of them when absent. */
  programs: z.array(z.string()).min(1).optional(),
  /** Set when the run is made, if its corpus is a profiled one. */
  profiled: z.boolean().optional(),
  /** In place of the problem's own cost. */
  rewardCommand: rewardCommandSchema.optional(),
});
export type RunConfig = z.infer<typeof commonConfigSchema>;
export type RunConfigInput = z.input<typeof commonConfigSchema>;

/** What every learner's settings include. */
export interface StepSettings {
  modulesPerStep: number;
  validateEvery: number;
}

/** They lie in the config under the learner's name. */
export function learnerSettingsOf(config: { learner: string }): StepSettings {
  return (config as unknown as Record<string, StepSettings>)[config.learner];
}
