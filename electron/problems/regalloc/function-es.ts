import * as z from 'zod';
import { costOf, type ProblemName } from '../../../shared/problems/registry';
import { functionSaving } from '../../learners/function-saving';
import type { Learner, Outcome, StepContext, TrainingModule } from '../../learners/learner';
import { compileGreedily, sampleForEntropy } from '../../learners/sampling';
import { positive, repeats, stepSettings } from '../../learners/settings';
import { bindToFeatures, canBind } from '../../policy/bind';
import { SOFTMAX } from '../../policy/exploration';
import { type Policy, withWeights } from '../../policy/policy';
import { builtInPolicy } from '../../policy/policy-file';
import { directionFor } from '../../rollouts/actor';
import eviction from './pretrained-eviction.json' with { type: 'json' };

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

/** The `policy.json` of policies that were trained on other code. */
const PRETRAINED: Partial<Record<ProblemName, object>> = { eviction };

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
/** The share of the way back to the pretrained policy that each step goes, so that only evidence which keeps coming moves the weights. */
const PULL = 0.4;

/** The weights of the pretrained policy, once compiles have borne it out. */
type PriorWeights = Float32Array | null;

/**
 * Per-function credit where each function has a cost of its own. One changed decision reshuffles the rest of an
 * allocation, so flips teach little. Instead every function of a compile tries its own perturbation of the weights,
 * and one compile scores as many of them as it has functions.
 */
export const functionEs: Learner<Settings, PriorWeights> = {
  name: 'function-es',
  help: 'perturbs the weights in each function, and learns from the cost of each',
  settings: settingsSchema,
  supports: (problem) => costOf(problem).byFunction,
  // A probe is a pair of compiles, but each skips the optimizer and takes under half the time.
  compilesAModule: ({ probes }) => 0.5 + probes,
  exploration: SOFTMAX,

  initialState: () => null,

  async step(last, state, context) {
    const pretrained = context.step === 1 ? await tryPretrained(last, context) : undefined;
    const policy = pretrained ?? last;
    const prior = pretrained?.network.weights ?? state;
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
      policy.network.weights.map(
        (weight, i) => weight + distance * evidence[i] + (prior ? PULL * (prior[i] - weight) : 0),
      ),
    );
    const outcomes = await compileGreedily(moved, context, QUICK);
    return { policy: moved, state: prior, outcomes, sampled, metrics: { labels: trials.flat().length } };
  },
};

/**
 * The problem's pretrained policy, if it beats the warm start on the training modules. A corpus has few distinct hot
 * loops, and a free search fits their accidents.
 */
async function tryPretrained(warmStart: Policy, context: StepContext): Promise<Policy | undefined> {
  const { problem, initialPolicy, hiddenUnits, features } = context.config;
  const { objective } = context;
  const pretrained = PRETRAINED[problem];
  if (!pretrained || (initialPolicy ?? hiddenUnits ?? features) !== undefined) return undefined;
  const shipped = builtInPolicy(pretrained);
  if (!canBind(shipped, warmStart.features)) return undefined;
  const policy = bindToFeatures(shipped, warmStart.features);
  const [before, after] = await Promise.all([
    compileGreedily(warmStart, context, { sizesOnly: true }),
    compileGreedily(policy, context, QUICK),
  ]);
  return after.length >= before.length && objective.reward(after) > objective.reward(before) ? policy : undefined;
}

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
