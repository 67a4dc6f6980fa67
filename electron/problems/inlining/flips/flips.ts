import * as z from 'zod';
import { Random } from '../../../../shared/random';
import { sum } from '../../../../shared/statistics';
import { countCopies } from '../../../compiler/linked-size';
import { samplers } from '../../../corpus/samplers';
import {
  type Learner,
  type Outcome,
  type SampledOutcome,
  type StepContext,
  survivors,
  type TrainingModule,
} from '../../../learners/learner';
import { compileGreedily, sampleRollout } from '../../../learners/sampling';
import { count, nonnegative, positive, repeats, stepSettings } from '../../../learners/settings';
import { type Exploration, flipAppeal } from '../../../policy/exploration';
import { type Policy, withWeights } from '../../../policy/policy';
import { listOfSites } from '../../../rollouts/call-sites';
import { fitEvidence } from './evidence';
import { type GrowthPrices, repriced, watching } from './growth-prices';
import { type Labels, noLabels, placeOf, type Probe, withProbes } from './label-store';

const settingsSchema = z.strictObject({
  ...stepSettings(48, 1),
  firstModules: count.default(6).meta({
    title: 'Modules in step 1',
    description: 'Each later step takes three times as many, until it has the full number.',
  }),
  probes: repeats.default(1).meta({
    title: 'Probes',
    description: 'Compiles of each module a step with decisions flipped. They are tripled after a refused update.',
  }),
  flipsPerFunction: positive.default(0.6).meta({
    title: 'Flips a function',
    description: 'More flips give more labels a compile, but more of them share a function.',
  }),
  maxLabelBytes: positive
    .default(2000)
    .meta({ title: 'Label cap (bytes)', description: 'The most that one label weighs in a fit.' }),
  growthPrice: nonnegative.default(0.05).meta({
    title: 'Growth price',
    description: "Bytes charged for each byte inlined, to stay clear of LLVM's limit on growth.",
  }),
  labelDecay: positive.max(1).default(0.9).meta({
    title: 'Label decay',
    description: 'The weight that a label keeps each step, as the policy that it was measured under goes stale.',
  }),
  anchor: nonnegative.default(0.01).meta({
    title: 'Anchor',
    description:
      "The weight that holds each decision to the last policy's answer, as a share of its estimated bytes. It grows by this much in each of the first 20 steps.",
  }),
  caution: nonnegative.default(1).meta({
    title: 'Prior weight',
    description:
      "The weight that holds calls unlike any in training to the warm start's answer, relative to that of all labels.",
  }),
  updates: count.default(500).meta({ title: 'Updates a fit', description: 'Gradient steps of 128 decisions each.' }),
  learningRate: positive.default(0.005).meta({ title: 'Learning rate', description: "Adam's step size." }),
  weightDecay: nonnegative
    .default(0.3)
    .meta({ title: 'Weight decay', description: 'Pulls the weights to zero, against overfitting.' }),
});
type FlipsSettings = z.infer<typeof settingsSchema>;
export type FlipsContext = StepContext<FlipsSettings>;

interface FlipsState {
  labels: Labels;
  prices: GrowthPrices;
  /** The last fit, if compiles did not bear it out. It is probed in place of the policy, to learn where it errs. */
  refused?: Policy;
  /** The policy of step 0. Absent before step 1. */
  origin?: Policy;
  /** Once the run's policy is an average: the last fit that was kept, and how many fits the average holds. */
  averaged?: { latest: Policy; fits: number };
}

type SampledProbe = Probe & SampledOutcome;

const MAX_FLIP_RATE = 0.4;
/** The share of a step's probes that the fit does not wait for. They keep the other cores busy, and serve the next fit. */
const LATE_SHARE = 0.12;
const STEP_GROWTH = 3;
const TRACED = { trace: true };
/** A fit that was refused would be refused again on nearly the same labels, so the next one waits for this many times as many probes. */
const PROBES_AFTER_REFUSAL = 3;
/** By then the fits differ mostly in the accidents of their labels, which their average leaves out. */
const AVERAGED_FROM_STEP = 6;

/** Per-function credit: flip a few decisions, charge each with the bytes of the functions that it touched, and fit. */
export const flips: Learner<FlipsSettings, FlipsState> = {
  name: 'flips',
  help: 'flips a few decisions, and learns from the size of each function',
  settings: settingsSchema,
  supports: (problem) => problem === 'inlining',
  compilesAModule: ({ probes }) => 1 + probes,
  exploration: { kind: 'flips', rate: MAX_FLIP_RATE },

  initialState: () => ({ labels: noLabels(), prices: {} }),

  async step(shown, state, offered) {
    const policy = state.averaged?.latest ?? shown;
    const context = { ...offered, modules: modulesToProbe(offered) };
    const { refused: explorer = policy, origin = policy } = state;
    const [kept, explored] = await Promise.all([policy, explorer].map((one) => compileGreedily(one, context, TRACED)));
    const prices = repriced(state.prices, explored);
    const copiesOf = copiesAmong(explored, context);
    const draws = context.settings.probes * (state.refused ? PROBES_AFTER_REFUSAL : 1);
    const { early, late } = startProbes(explorer, explored, draws, prices, context);

    const fitAndCheck = async (): Promise<{ labels: Labels; candidate: Policy; trial: Outcome[] }> => {
      const labels = withProbes(state.labels, await early, copiesOf, context.step);
      const candidate = await fitEvidence(explorer, { labels, prices, kept, origin }, context);
      return { labels, candidate, trial: await compileGreedily(candidate, context, TRACED) };
    };
    const [{ labels: fitted, candidate, trial }, lateProbes] = await Promise.all([fitAndCheck(), late]);

    const sampled = [...(await early), ...lateProbes];
    // Where the candidate answers otherwise, its compile is a probe too, and tells what the fit got wrong.
    const tried = pairedWith(trial, kept);
    const labels = withProbes(fitted, [...lateProbes, ...tried], copiesOf, context.step);
    const accepted = isBetter(tried, kept, context);
    const next = accepted
      ? withFit(shown, state.averaged, candidate, context)
      : { policy: shown, averaged: state.averaged };
    return {
      policy: next.policy,
      state: {
        averaged: next.averaged,
        labels,
        prices: watching(prices, sampled),
        refused: accepted ? undefined : candidate,
        origin,
      },
      outcomes: accepted ? trial : kept,
      sampled,
      metrics: { labels: labels.savings.length, accepted: Number(accepted) },
    };
  },
};

/** A run that holds nothing out is for this very code, which the last fit suits best. */
export function withFit(
  average: Policy,
  averaged: FlipsState['averaged'],
  latest: Policy,
  { step, config }: Pick<StepContext, 'step' | 'config'>,
): Pick<FlipsState, 'averaged'> & { policy: Policy } {
  if (step < AVERAGED_FROM_STEP || config.testShare === 0 || config.sampler === 'whole') return { policy: latest };
  const fits = (averaged?.fits ?? 0) + 1;
  const weights = average.network.weights.map((weight, at) => weight + (latest.network.weights[at] - weight) / fits);
  // The growth prices keep only the training modules clear of LLVM's limit. Another that reaches it ends far larger than plain.
  return { policy: { ...withWeights(latest, weights), unlimited: true }, averaged: { latest, fits } };
}

/** The first gains show in any few modules, so the first steps take only some of those drawn. */
function modulesToProbe({ modules, config, settings, step }: FlipsContext): TrainingModule[] {
  const wanted = settings.firstModules * STEP_GROWTH ** (step - 1);
  return wanted >= modules.length || config.sampler === 'whole'
    ? modules
    : samplers.bucketed(modules, config.seed)(step, wanted);
}

/** How many modules would carry a shared function if the policy stopped inlining it. */
function copiesAmong(
  explored: Outcome[],
  { config, objective }: StepContext,
): (corpus: number, name: string) => number {
  const calleesOf = ({ rollout }: Outcome): string[] =>
    listOfSites(rollout.trajectory.sites).map(({ callee }) => callee);
  const users = config.corpora.map((_, corpus) =>
    countCopies(explored.filter(({ module }) => module.corpus === corpus).map(calleesOf)),
  );
  // The link also holds the modules that training never sees.
  const trainShare = config.sampler === 'whole' ? 1 : 1 - config.validationShare - config.testShare;
  return (corpus, name) => {
    const seen = Math.max(users[corpus].get(name) ?? 1, objective.copies(corpus).get(name) ?? 1);
    return objective.isLinked ? 1 + (seen - 1) / trainShare : 1;
  };
}

function startProbes(
  explorer: Policy,
  explored: Outcome[],
  draws: number,
  prices: GrowthPrices,
  context: FlipsContext,
): Record<'early' | 'late', Promise<SampledProbe[]>> {
  const { flipsPerFunction } = context.settings;
  const random = new Random(context.seed('late'));
  const started: Record<'early' | 'late', Promise<SampledProbe | undefined>[]> = { early: [], late: [] };
  for (const outcome of explored) {
    const { module } = outcome;
    const { logits, object, trajectory } = outcome.rollout;
    if (!trajectory.sites?.callers.length) continue;
    const rate = Math.min(
      MAX_FLIP_RATE,
      (flipsPerFunction * Math.max(1, object.functions.size)) / sum(logits.map(flipAppeal)),
    );
    const request = { trace: true, unlimited: placeOf(module) in prices };
    const compared = trajectory.cutShort
      ? context.rollout(module, { kind: 'greedy', policy: explorer }, request)
      : outcome;
    for (let draw = 0; draw < draws; draw++) {
      const background = random.uniform() < LATE_SHARE;
      const exploration: Exploration = { kind: 'flips', rate };
      const both = Promise.all([
        sampleRollout(context, module, explorer, exploration, draw, { ...request, background }),
        compared,
      ]);
      started[background ? 'late' : 'early'].push(
        both.then(([probe, reference]) => probe && reference && { ...probe, reference }),
      );
    }
  }
  const late = survivors(started.late);
  // Awaited later; until then a cancelled step must not count as an unhandled rejection.
  late.catch(() => undefined);
  return { early: survivors(started.early), late };
}

function pairedWith(trial: Outcome[], kept: Outcome[]): Probe[] {
  const references = new Map(kept.map((outcome) => [outcome.module, outcome]));
  return trial.flatMap((outcome) => {
    const reference = references.get(outcome.module);
    return reference ? [{ ...outcome, reference }] : [];
  });
}

/** On the modules that the policy compiles, the candidate must compile too and come out smaller. */
function isBetter(tried: Probe[], kept: Outcome[], { objective }: StepContext): boolean {
  return tried.length === kept.length && objective.reward(tried) > objective.reward(kept);
}
