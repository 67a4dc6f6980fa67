import { writeFileSync } from 'node:fs';
import { serialize } from 'node:v8';
import { Random } from '../../shared/random';
import { sum } from '../../shared/statistics';
import { countCopies } from '../compiler/linked-size';
import { type Exploration, flipAppeal } from '../policy/exploration';
import { sigmoid } from '../policy/network';
import { type Policy, withWeights } from '../policy/policy';
import { observationAt } from '../rollouts/trajectory-recorder';
import { joinFloats } from './fitting/arrays';
import { labelFlips } from './flip-labels';
import { type Learner, type Outcome, type SampledOutcome, type StepContext, survivors } from './learner';
import { totalsOf } from './objective';
import { sampleRollout } from './sampling';
import { stakeOf } from './stakes';

/** Flipped decisions, oldest first. */
interface Labels {
  observations: Float32Array;
  /** The bytes that inlining saves at each. */
  savings: Float32Array;
  /** The step that measured each. */
  steps: Float32Array;
}

interface CreditState {
  labels: Labels;
  /** The last fit, if compiles did not bear it out. It is probed in place of the policy, to learn where it errs. */
  refused?: Policy;
}

interface Probe extends SampledOutcome {
  reference: Outcome;
}

/** Keeps memory and the time of a fit flat over a long run. */
const MAX_LABELS = 60_000;
const MAX_ANCHORS = 20_000;
const MAX_FLIP_RATE = 0.4;
/** The share of a step's probes that the fit does not wait for. They keep the other cores busy, and serve the next fit. */
const LATE_SHARE = 0.12;

/** Per-function credit: flip a few decisions, charge each with the bytes of the functions that it touched, and fit. */
export const credit: Learner<CreditState> = {
  exploration: { kind: 'flips', rate: MAX_FLIP_RATE },

  initialState: () => ({ labels: { observations: new Float32Array(), savings: new Float32Array(), steps: new Float32Array() } }),

  async step(policy, state, context) {
    const explorer = state.refused ?? policy;
    const [kept, references] = await Promise.all([compileGreedily(policy, context), compileGreedily(explorer, context)]);
    const copiesOf = copiesAmong(references, context);
    const { early, late } = startProbes(explorer, references, context);

    const fitAndCheck = async (): Promise<{ labels: Labels; candidate: Policy; trial: Outcome[] }> => {
      const labels = withProbes(state.labels, await early, copiesOf, context.step);
      const candidate = await fit(explorer, labels, kept, context);
      return { labels, candidate, trial: await compileGreedily(candidate, context) };
    };
    const [{ labels: fitted, candidate, trial }, lateProbes] = await Promise.all([fitAndCheck(), late]);

    const labels = withProbes(fitted, lateProbes, copiesOf, context.step);
    const accepted = isBetter(trial, kept, context);
    if (process.env.X_DUMP) writeFileSync(`${process.env.X_DUMP}/${context.step}.bin`, serialize({ explorer, references, probes: [...await early, ...lateProbes], trial }));
    if (process.env.X_DUMP) console.log('trial', context.step, (totalsOf(trial).total.reward * 100).toFixed(2), (totalsOf(trial).linked.reward * 100).toFixed(2));
    return {
      policy: accepted ? candidate : policy,
      state: { labels, refused: accepted ? undefined : candidate },
      outcomes: accepted ? trial : kept,
      sampled: [...await early, ...lateProbes],
      metrics: { labels: labels.savings.length, accepted: Number(accepted) },
    };
  },
};

function compileGreedily(policy: Policy, { modules, rollout }: StepContext): Promise<Outcome[]> {
  return survivors(modules.map((module) => rollout(module, { kind: 'greedy', policy }, { trace: true })));
}

/** How many modules would carry a shared function if the policy stopped inlining it. */
function copiesAmong(references: Outcome[], { config, objective }: StepContext): (corpus: number, name: string) => number {
  const users = config.corpora.map((_, corpus) => countCopies(
    references.filter(({ module }) => module.corpus === corpus).map(({ rollout }) => rollout.trajectory.sites?.map(({ callee }) => callee) ?? []),
  ));
  return (corpus, name) => (objective.isLinked ? Math.max(users[corpus].get(name) ?? 1, objective.copies(corpus).get(name) ?? 1) : 1);
}

function startProbes(explorer: Policy, references: Outcome[], context: StepContext): Record<'early' | 'late', Promise<Probe[]>> {
  const { probes, flipsPerFunction } = context.config.credit;
  const random = new Random(context.seed('late'));
  const started: Record<'early' | 'late', Promise<Probe | undefined>[]> = { early: [], late: [] };
  for (const reference of references) {
    const { logits, object, trajectory } = reference.rollout;
    if (!trajectory.sites?.length) continue;
    const rate = Math.min(MAX_FLIP_RATE, (flipsPerFunction * Math.max(1, object.functions.size)) / sum(logits.map(flipAppeal)));
    const exploration: Exploration = { kind: 'flips', rate };
    for (let draw = 0; draw < probes; draw++) {
      const background = random.uniform() < LATE_SHARE;
      const probe = sampleRollout(context, reference.module, explorer, exploration, draw, { trace: true, background });
      started[background ? 'late' : 'early'].push(probe.then((outcome) => outcome && { ...outcome, reference }));
    }
  }
  const late = survivors(started.late);
  // Awaited later; until then a cancelled step must not count as an unhandled rejection.
  late.catch(() => undefined);
  return { early: survivors(started.early), late };
}

function withProbes(labels: Labels, probes: Probe[], copiesOf: (corpus: number, name: string) => number, step: number): Labels {
  const fresh = probes.flatMap(({ module, reference, rollout }) =>
    labelFlips(reference.rollout, rollout, (name) => copiesOf(module.corpus, name))
      .map(({ decision, saving }) => ({ observation: observationAt(rollout.trajectory, decision), saving })));
  if (fresh.length === 0) return labels;
  return {
    observations: joinFloats([labels.observations, ...fresh.map(({ observation }) => observation)]).slice(-MAX_LABELS * fresh[0].observation.length),
    savings: joinFloats([labels.savings, fresh.map(({ saving }) => saving)]).slice(-MAX_LABELS),
    steps: joinFloats([labels.steps, fresh.map(() => step)]).slice(-MAX_LABELS),
  };
}

/** Weighted by their bytes, the labels pull the logit to the side with the larger expected saving. Anchors hold it where no label speaks. */
async function fit(start: Policy, labels: Labels, kept: Outcome[], context: StepContext): Promise<Policy> {
  if (labels.savings.length === 0) return start;
  const settings = context.config.credit;
  const decisions = kept.flatMap(({ rollout }) => Array.from(rollout.logits, (logit, index) => ({ logit, index, rollout })));
  const anchors = new Random(context.seed('anchors')).shuffled(decisions).slice(0, MAX_ANCHORS);
  const importance = labels.savings.map((saving, index) =>
    Math.min(Math.abs(saving), settings.maxLabelBytes) * settings.labelDecay ** (context.step - labels.steps[index]));
  const stake = stakeOf(start.features);
  const held = anchors.map(({ rollout, index }) => observationAt(rollout.trajectory, index));
  const weights = await context.compute('fitRows', {
    policy: start,
    loss: 'logistic',
    rows: joinFloats([labels.observations, ...held]),
    targets: joinFloats([labels.savings.map((saving) => Number(saving > 0)), anchors.map(({ logit }) => sigmoid(logit))]),
    importance: joinFloats([importance, held.map((row) => (settings.anchor * stake(row) * decisions.length) / held.length)]),
    updates: settings.updates,
    learningRate: settings.learningRate,
    weightDecay: settings.weightDecay,
    seed: context.seed('fit'),
  });
  return withWeights(start, weights);
}

/** On the modules that the policy compiles, the candidate must compile too and come out smaller. */
function isBetter(trial: Outcome[], kept: Outcome[], { objective }: StepContext): boolean {
  const keptModules = new Set(kept.map(({ module }) => module));
  const matched = trial.filter(({ module }) => keptModules.has(module));
  return matched.length === kept.length && objective.reward(matched) > objective.reward(kept);
}
