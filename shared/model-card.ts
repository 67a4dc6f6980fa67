import * as z from 'zod';
import { coverageSchema, describeGaps } from './coverage';
import { flagRulesSchema } from './flag-rules';
import { holdOutSchema, notesOnMoved } from './hold-out';
import { algorithmOf, costOf, PROBLEM_INFO } from './problems/registry';
import { programReportSchema } from './program-sizes';
import { comparisonSchema, type Totals } from './reward';
import { PROBLEMS } from './run-config';
import { chosenSchema, type Split, SPLITS } from './run-records';
import { notesOn, testProjectSchema } from './test-projects';

/** Shares saved over LLVM's heuristic, by the policy acting greedily: of the problem's cost over the objects, and of linked bytes. */
const savingsSchema = coverageSchema.extend({ objects: z.number(), linked: z.number().optional() });
export type Savings = z.infer<typeof savingsSchema>;

export function savingsOf({ total, linked, ...coverage }: Totals): Savings {
  return { ...coverage, objects: total.reward, linked: linked.reward };
}

/** `POLICY/model_card.json`. It holds only what was measured on this very checkpoint. */
export const modelCardSchema = z.object({
  version: z.literal(1),
  problem: z.enum(PROBLEMS),
  profiled: z.boolean().optional(),
  run: z.object({
    name: z.string(),
    learner: z.string(),
    seed: z.int(),
    step: z.int(),
    /** When a search began, which tells it from another of its name. */
    createdAt: z.string().optional(),
    initialPolicy: z.string().optional(),
    /** Whether all that the initial policy was trained on is known, and so was kept out of the test modules. */
    knowsAncestors: z.boolean().optional(),
    trainOn: z.array(z.string()).optional(),
  }),
  compiler: z.object({ version: z.string(), identity: z.string() }),
  features: z.array(z.string()),
  layers: z.array(z.int()),
  /** The policy's own: its TFLite and C++ forms need a flag that lifts LLVM's growth limit. */
  unlimited: z.boolean().optional(),
  /** Only a plan has it, and a plan has no features and no layers. */
  decisions: z.int().optional(),
  corpora: z.array(
    z.object({
      name: z.string(),
      modules: z.record(z.enum(SPLITS), z.int()),
      flagRules: flagRulesSchema.optional(),
      /** Over all these modules, whatever their split. Only for the step that a finished run chose. */
      savings: savingsSchema.optional(),
    }),
  ),
  ...programReportSchema.shape,
  /** Only for the step that a finished run chose, as is the next. */
  chosen: chosenSchema.optional(),
  testProjects: z.array(testProjectSchema).optional(),
  /** Which kind of hold-out each figure is. */
  holdOut: holdOutSchema.optional(),
  /** Of a pretrained policy: every project that it saw or was measured on, with the real link of each that it was not trained on. */
  projects: z
    .array(
      z.object({
        name: z.string(),
        version: z.string(),
        licence: z.string(),
        language: z.string(),
        /** It is a shared library, and not an executable. */
        shared: z.boolean().optional(),
        split: z.enum(SPLITS),
        guarded: comparisonSchema.optional(),
        unguarded: comparisonSchema.optional(),
      }),
    )
    .optional(),
  /** Of a pretrained policy: the runs of clang that it learned from. */
  compiles: z.int().optional(),
  /** `test` is there only for the step that a finished run chose. */
  splits: z.partialRecord(z.enum(SPLITS), savingsSchema),
  /** The modules that `splits` has no cost for. Only for the step that a finished run chose. */
  failures: z.array(z.object({ name: z.string(), split: z.enum(SPLITS), reason: z.string() })).optional(),
  /** The module with the lowest reward in `splits`. It is no regression when that reward is zero or more. */
  worst: comparisonSchema.extend({ corpus: z.string(), name: z.string(), split: z.enum(SPLITS) }).optional(),
});
export type ModelCard = z.infer<typeof modelCardSchema>;

/** The measured split that says most about new code. */
export function bestEvidence(card: ModelCard): { split: Split; savings: Savings } | undefined {
  for (const split of SPLITS.toReversed()) {
    const savings = card.splits[split];
    if (savings) return { split, savings };
  }
  return undefined;
}

export function unknownAncestors(policy: string): string {
  return `The run went on from the policy "${policy}", which has no record of what it was trained on. No module is sure to be held out.`;
}

/** What a reader should know before trusting the card's figures. */
export function caveats(card: ModelCard): string[] {
  const { problem, splits, corpora, run, layers, decisions, projects, testProjects, failures = [] } = card;
  if (projects) return [];
  if (decisions !== undefined)
    return ['A plan is for these programs and this version of clang. It says nothing of other code.'];
  const lines = SPLITS.toReversed().flatMap((split) => {
    const gaps = splits[split] && describeGaps(splits[split]);
    const example = failures.find((failure) => failure.split === split);
    return gaps
      ? `The ${split} figure is not whole. ${gaps}${example ? ` See ${example.name}: ${example.reason}.` : ''}`
      : [];
  });
  const [cost, { originCaveat }] = [costOf(card), PROBLEM_INFO[problem]];
  lines.push(...notesOn(testProjects), ...notesOnMoved(run.trainOn));
  if (cost.caveat) lines.push(cost.caveat);
  if (!splits.test && !testProjects && !card.profiled) {
    lines.push(
      corpora.some(({ modules }) => modules.test > 0)
        ? 'No test figure: test modules are measured only for the checkpoint that a finished run chose.'
        : 'No test figure: this run had no test modules.',
    );
  }
  const origin =
    run.initialPolicy === undefined
      ? originCaveat?.({ learner: algorithmOf({ ...card, learner: run.learner }), layers })
      : !run.knowsAncestors && unknownAncestors(run.initialPolicy);
  return origin ? [...lines, origin] : lines;
}
