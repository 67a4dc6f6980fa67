import * as z from 'zod';
import { costOf } from '../../../shared/problems/registry';
import { functionSaving } from '../../learners/function-saving';
import type { Learner, Outcome, StepContext, TrainingModule } from '../../learners/learner';
import { compileGreedily, sampleForEntropy } from '../../learners/sampling';
import { positive, repeats, stepSettings } from '../../learners/settings';
import { SOFTMAX } from '../../policy/exploration';
import { type Policy, withWeights } from '../../policy/policy';
import { directionFor } from '../../rollouts/actor';

const settingsSchema = z.strictObject({
  ...stepSettings(48, 1),
  probes: repeats
    .default(2)
    .meta({ title: 'Probes', description: 'Pairs of perturbed compiles of each module a step.' }),
  sigma: positive
    .default(0.08)
    .meta({ title: 'Sigma', description: "The size of each function's perturbation of the weights." }),
  stepSize: positive.default(0.5).meta({
    title: 'Step size',
    description: 'How far a weight moves for each standard error of evidence, in sigmas.',
  }),
});
type Settings = z.infer<typeof settingsSchema>;

/** What one function gained along its own direction in weight space, against the opposite direction. */
export interface FunctionTrial {
  direction: Float32Array;
  gain: number;
}

/** One allocation that goes badly wrong must not outvote all the others. */
const MAX_GAIN = 0.3;
const QUICK = { sizesOnly: true, codegenOnly: true };
/** The step size has halved after this many steps, so that the noise of the later ones averages out. */
const SETTLING_STEPS = 12;

/**
 * Per-function credit where each function has a cost of its own. One changed decision reshuffles the rest of an
 * allocation, so flips teach little. Instead every function of a compile tries its own perturbation of the weights,
 * and one compile scores as many of them as it has functions.
 */
export const functionEs: Learner<Settings, null> = {
  name: 'function-es',
  help: 'perturbs the weights in each function, and learns from the cost of each',
  settings: settingsSchema,
  supports: (problem) => costOf({ problem }).byFunction,
  // A probe is a pair of compiles, but each skips the optimizer and takes under half the time.
  compilesAModule: ({ probes }) => 0.5 + probes,
  exploration: SOFTMAX,

  initialState: () => null,

  async step(policy, _state, context) {
    const { sigma, stepSize, probes } = context.settings;
    const [sampled, ...trials] = await Promise.all([
      sampleForEntropy(context, policy, SOFTMAX),
      ...context.modules.flatMap((module) =>
        Array.from({ length: probes }, (_, draw) => tryDirections(policy, module, draw, context)),
      ),
    ]);
    const evidence = evidenceOf(trials.flat(), policy.network.weights.length);
    const distance = (sigma * stepSize) / (1 + context.step / SETTLING_STEPS);
    const moved = withWeights(
      policy,
      policy.network.weights.map((weight, i) => weight + distance * evidence[i]),
    );
    const outcomes = await compileGreedily(moved, context, QUICK);
    return { policy: moved, state: null, outcomes, sampled, metrics: { labels: trials.flat().length } };
  },
};

async function tryDirections(
  policy: Policy,
  module: TrainingModule,
  draw: number,
  context: StepContext<Settings>,
): Promise<FunctionTrial[]> {
  const seed = context.seed(module.id, 'direction', draw);
  const along = (distance: number): Promise<Outcome | undefined> =>
    context.rollout(module, { kind: 'perturbed', policy, distance, seed }, QUICK);
  const { sigma } = context.settings;
  const [ahead, behind] = await Promise.all([along(sigma), along(-sigma)]);
  if (!ahead || !behind) return [];
  const gains = [...(module.baseline.functionCosts?.keys() ?? [])]
    .map((name) => ({ name, gain: functionSaving(behind.rollout, ahead.rollout, name) }))
    .filter(({ gain }) => gain !== 0);
  // A module of many functions often holds many copies of one.
  const weight = 1 / Math.sqrt(gains.length);
  return gains.map(({ name, gain }) => ({
    direction: directionFor(policy, seed, name),
    gain: weight * Math.max(-MAX_GAIN, Math.min(MAX_GAIN, gain)),
  }));
}

/** For each weight, how strongly the trials favour raising it, in standard errors. */
export function evidenceOf(trials: readonly FunctionTrial[], weightCount: number): Float32Array {
  const spread = Math.sqrt(trials.reduce((total, { gain }) => total + gain ** 2, 0));
  const evidence = new Float32Array(weightCount);
  for (const { direction, gain } of trials) {
    for (let i = 0; i < weightCount; i++) evidence[i] += (gain / spread) * direction[i];
  }
  return evidence;
}
