import * as z from 'zod';
import { countsBytes, type ProblemName } from './problems/registry';

const count = z.int().positive();
const repeats = count.max(10_000);
const positive = z.number().positive();

function modulesPerStep(modules: number): z.ZodDefault<z.ZodInt> {
  return count.default(modules)
    .meta({ title: 'Modules a step', description: 'How many modules the sampler draws. The whole-corpus sampler gives all.' });
}

function validateEvery(steps: number): z.ZodDefault<z.ZodInt> {
  return count.default(steps)
    .meta({ title: 'Validate every', description: 'Steps between checkpoints, each measured on the validation modules.' });
}

/** A setting with a `unit` serves only the problems whose cost is in that unit. */
export const creditSchema = z.strictObject({
  modulesPerStep: modulesPerStep(48),
  validateEvery: validateEvery(1),
  firstModules: count.default(6)
    .meta({ unit: 'bytes', title: 'Modules in step 1', description: 'Each later step takes three times as many, until it has the full number.' }),
  probes: repeats.optional()
    .meta({ title: 'Probes', description: 'Compiles of each module a step with decisions flipped: 1 when empty, and tripled after a refused update. In register allocation, pairs of perturbed compiles: 2.' }),
  flipsPerFunction: positive.default(0.6)
    .meta({ unit: 'bytes', title: 'Flips a function', description: 'More flips give more labels a compile, but more of them share a function.' }),
  maxLabelBytes: positive.default(2000)
    .meta({ unit: 'bytes', title: 'Label cap (bytes)', description: 'The most that one label weighs in a fit.' }),
  growthPrice: z.number().nonnegative().default(0.05)
    .meta({ unit: 'bytes', title: 'Growth price', description: "Bytes charged for each byte inlined, to stay clear of LLVM's limit on growth." }),
  labelDecay: positive.max(1).default(0.9)
    .meta({ unit: 'bytes', title: 'Label decay', description: 'The weight that a label keeps each step, as the policy that it was measured under goes stale.' }),
  anchor: z.number().nonnegative().default(0.01)
    .meta({ unit: 'bytes', title: 'Anchor', description: "The weight that holds each decision to the last policy's answer, as a share of the bytes at stake. It grows by this much in each of the first 20 steps." }),
  caution: z.number().nonnegative().default(1)
    .meta({ unit: 'bytes', title: 'Caution', description: "The weight that holds calls unlike any in training to the warm start's answer, relative to that of all labels." }),
  updates: count.default(500)
    .meta({ unit: 'bytes', title: 'Updates a fit', description: 'Gradient steps of 128 decisions each.' }),
  learningRate: positive.default(0.005)
    .meta({ unit: 'bytes', title: 'Learning rate', description: "Adam's step size." }),
  weightDecay: z.number().nonnegative().default(0.3)
    .meta({ unit: 'bytes', title: 'Weight decay', description: 'Pulls the weights to zero, against overfitting.' }),
  sigma: positive.default(0.08)
    .meta({ unit: 'spill cost', title: 'Sigma', description: "The size of each function's perturbation of the weights." }),
  stepSize: positive.default(0.5)
    .meta({ unit: 'spill cost', title: 'Step size', description: 'How far a weight moves for each standard error of evidence, in sigmas.' }),
});

export const esSchema = z.strictObject({
  modulesPerStep: modulesPerStep(2),
  validateEvery: validateEvery(2),
  directions: repeats.default(8)
    .meta({ title: 'Directions', description: 'Random perturbations of the weights a step.' }),
  estimator: z.enum(['antithetic', 'forward']).default('antithetic')
    .meta({ title: 'Estimator', description: 'Compare each perturbation with its mirror image, or with the unperturbed policy.' }),
  sigma: positive.default(0.3)
    .meta({ title: 'Sigma', description: 'The size of a perturbation, relative to |w| + 0.01 of the warm start.' }),
  topDirections: count.optional()
    .meta({ title: 'Top directions', description: 'Use only this many of the best directions. All when empty.' }),
  normalizeRewards: z.boolean().default(true)
    .meta({ title: 'Normalize rewards', description: 'Divide reward differences by their spread.' }),
  optimizer: z.enum(['adam', 'momentum']).default('momentum')
    .meta({ title: 'Optimizer', description: 'How the gradient estimate moves the weights.' }),
  learningRate: positive.default(0.3)
    .meta({ title: 'Learning rate', description: 'The step size, relative to |w| + 0.01 of the warm start.' }),
});

export const ppoSchema = z.strictObject({
  modulesPerStep: modulesPerStep(8),
  validateEvery: validateEvery(4),
  baseline: z.enum(['group', 'moving']).default('group')
    .meta({ title: 'Baseline', description: "Compare a rollout with the others of its module in this step, or with the module's moving average." }),
  rolloutsPerModule: repeats.default(4)
    .meta({ title: 'Rollouts a module', description: 'Sampled compiles of each module a step. The group baseline needs two or more.' }),
  learningRate: positive.default(0.003)
    .meta({ title: 'Learning rate', description: "Adam's step size." }),
  epochs: repeats.default(4)
    .meta({ title: 'Epochs', description: 'Passes over the decisions of a step.' }),
  clip: positive.default(0.2)
    .meta({ title: 'Clip', description: 'How far the importance ratio may move from 1 and still earn reward.' }),
  entropyBonus: z.number().nonnegative().default(0.003)
    .meta({ title: 'Entropy bonus', description: 'Reward for staying undecided.' }),
  klLimit: positive.default(0.05)
    .meta({ title: 'KL limit', description: 'The update stops once the policy has moved this far, in nats a decision.' }),
});

export type CreditSettings = z.infer<typeof creditSchema>;
export type EsSettings = z.infer<typeof esSchema>;
export type PpoSettings = z.infer<typeof ppoSchema>;

/** In inlining, a fit after each round of probes gains more than a second round does. */
export function probesOf({ problem, credit }: { problem: ProblemName; credit: { probes?: number } }): number {
  return credit.probes ?? (countsBytes(problem) ? 1 : 2);
}
