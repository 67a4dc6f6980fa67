import { probesOf } from '../../../shared/learner-settings';
import { bindToFeatures, canBind } from '../../policy/bind';
import { SOFTMAX } from '../../policy/exploration';
import { type Policy, withWeights } from '../../policy/policy';
import { builtInPolicy } from '../../policy/policy-file';
import { problems } from '../registry';
import { directionFor } from '../../rollouts/actor';
import { type Learner, type Outcome, type StepContext, survivors, type TrainingModule } from '../../learners/learner';
import { functionSaving } from '../../evaluation/objective';
import { sampleForEntropy } from '../../learners/sampling';

/** What one function gained along its own direction in weight space, against the opposite direction. */
export interface FunctionTrial {
  direction: Float32Array;
  gain: number;
}

/** One allocation that goes badly wrong must not outvote all the others. */
const MAX_GAIN = 0.3;
/** The step size has halved after this many steps, so that the noise of the later ones averages out. */
const SETTLING_STEPS = 12;
/** The share of the way back to the lead that each step goes, so that only evidence which keeps coming moves the weights. */
const PULL = 0.4;

/** The weights of the problem's lead, once compiles have borne it out. */
type Home = Float32Array | null;

/**
 * Per-function credit where each function has a cost of its own. One changed decision reshuffles the rest of an
 * allocation, so flips teach little. Instead every function of a compile tries its own perturbation of the weights,
 * and one compile scores as many of them as it has functions.
 */
export const functionSearch: Learner<Home> = {
  exploration: SOFTMAX,

  initialState: () => null,

  async step(last, state, context) {
    const lead = context.step === 1 ? await tryLead(last, context) : undefined;
    const policy = lead ?? last;
    const home = lead?.network.weights ?? state;
    const { sigma, stepSize } = context.config.credit;
    const probes = probesOf(context.config);
    const [sampled, ...trials] = await Promise.all([
      sampleForEntropy(context, policy, SOFTMAX),
      ...context.modules.flatMap((module) => Array.from({ length: probes }, (_, draw) => tryDirections(policy, module, draw, context))),
    ]);
    const evidence = evidenceOf(trials.flat(), policy.network.weights.length);
    const distance = (sigma * stepSize) / (1 + context.step / SETTLING_STEPS);
    const moved = withWeights(policy, policy.network.weights.map((weight, i) =>
      weight + distance * evidence[i] + (home ? PULL * (home[i] - weight) : 0)));
    const outcomes = await compileGreedily(moved, context);
    return { policy: moved, state: home, outcomes, sampled, metrics: { labels: trials.flat().length } };
  },
};

function compileGreedily(policy: Policy, { modules, rollout }: StepContext): Promise<Outcome[]> {
  return survivors(modules.map((module) => rollout(module, { kind: 'greedy', policy }, { sizesOnly: true, codegenOnly: true })));
}

/**
 * The problem's lead, if it beats the warm start on the training modules. A corpus has few distinct hot
 * loops, and a free search fits their accidents.
 */
async function tryLead(warmStart: Policy, context: StepContext): Promise<Policy | undefined> {
  const { config: { problem, initialPolicy, hiddenUnits }, modules, objective, rollout } = context;
  const { lead } = problems[problem];
  if (!lead || initialPolicy !== undefined || hiddenUnits !== undefined) return undefined;
  const shipped = builtInPolicy(lead);
  if (!canBind(shipped, warmStart.features)) return undefined;
  const policy = bindToFeatures(shipped, warmStart.features);
  const [before, after] = await Promise.all([
    survivors(modules.map((module) => rollout(module, { kind: 'greedy', policy: warmStart }, { sizesOnly: true }))),
    compileGreedily(policy, context),
  ]);
  return after.length >= before.length && objective.reward(after) > objective.reward(before) ? policy : undefined;
}

async function tryDirections(policy: Policy, module: TrainingModule, draw: number, context: StepContext): Promise<FunctionTrial[]> {
  const seed = context.seed(module.id, 'direction', draw);
  const along = (distance: number): Promise<Outcome | undefined> =>
    context.rollout(module, { kind: 'perturbed', policy, distance, seed }, { sizesOnly: true, codegenOnly: true });
  const { sigma } = context.config.credit;
  const [ahead, behind] = await Promise.all([along(sigma), along(-sigma)]);
  if (!ahead || !behind) return [];
  const gains = [...module.baseline.functionCosts?.keys() ?? []]
    .map((name) => ({ name, gain: functionSaving(behind.rollout, ahead.rollout, name) }))
    .filter(({ gain }) => gain !== 0);
  // A module of many functions often holds many copies of one.
  const weight = 1 / Math.sqrt(gains.length);
  return gains.map(({ name, gain }) => ({
    direction: directionFor(policy, seed, name), gain: weight * Math.max(-MAX_GAIN, Math.min(MAX_GAIN, gain)),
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
