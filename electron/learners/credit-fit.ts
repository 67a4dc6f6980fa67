import { Random } from '../../shared/random';
import { sum } from '../../shared/statistics';
import { sigmoid } from '../policy/network';
import { type Policy, withWeights } from '../policy/policy';
import { Scorer } from '../policy/scorer';
import { observationAt } from '../rollouts/trajectory-recorder';
import { joinFloats } from './fitting/arrays';
import type { GrowthPrices } from './growth-prices';
import { type Labels, placeOf } from './label-store';
import type { Outcome, StepContext } from './learner';
import { neighbourMaker } from './neighbours';
import { CALL_BYTES, stakeOf } from './stakes';

export interface Evidence {
  labels: Labels;
  prices: GrowthPrices;
  /** The greedy compiles of the current policy. */
  kept: Outcome[];
  /** The policy that the run began with. */
  origin: Policy;
}

interface Example {
  row: Float32Array;
  /** The probability of inlining. */
  target: number;
  importance: number;
}

const ANCHORS = 6000;
const STRANGERS = 8000;
/** Few labels are blurred several times each, to make up this many examples. */
const BLURRED_LABELS = 12_000;
const LABEL_SPREAD = 0.25;
const STRANGER_SPREAD = 0.8;

/**
 * Weighted by their bytes, the labels pull the logit to the side with the larger expected saving. Anchors hold the other
 * decisions where they were, and strangers, made-up calls far from the real ones, hold those of unseen code to the origin's.
 */
export async function fitCredit(start: Policy, evidence: Evidence, context: StepContext): Promise<Policy> {
  const { labels, kept, origin } = evidence;
  const decisions = kept.flatMap(({ rollout }) => Array.from(rollout.logits, (logit, index) => ({ logit, index, rollout })));
  if (labels.savings.length === 0 || decisions.length === 0) return start;
  const settings = context.config.credit;
  const stake = stakeOf(start.features);
  const random = new Random(context.seed('anchors'));

  const drawn = random.shuffled(decisions).slice(0, ANCHORS);
  const anchors = drawn.map(({ logit, index, rollout }): Example => {
    const row = observationAt(rollout.trajectory, index);
    return { row, target: sigmoid(logit), importance: (settings.anchor * stake(row) * decisions.length) / drawn.length };
  });
  const neighbourOf = neighbourMaker(start.features, anchors.map(({ row }) => row), random);

  const measured = examplesOf(evidence, context);
  const copies = Math.ceil(BLURRED_LABELS / measured.length);
  const blurred = measured.flatMap(({ row, target, importance }) =>
    Array.from({ length: copies }, (): Example => ({ row: neighbourOf(row, LABEL_SPREAD), target, importance: importance / copies })));

  const scorer = new Scorer(origin);
  const strange = Array.from({ length: STRANGERS }, (_, i) => neighbourOf(anchors[i % anchors.length].row, STRANGER_SPREAD));
  const perByte = (settings.caution * sum(measured.map(({ importance }) => importance))) / sum(strange.map(stake));
  const strangers = strange.map((row): Example => ({ row, target: sigmoid(scorer.logit(row)), importance: perByte * stake(row) }));

  const examples = [...blurred, ...anchors, ...strangers];
  return withWeights(start, await context.compute('fitRows', {
    policy: start,
    loss: 'logistic',
    rows: joinFloats(examples.map(({ row }) => row)),
    targets: Float32Array.from(examples, ({ target }) => target),
    importance: Float32Array.from(examples, ({ importance }) => importance),
    updates: settings.updates,
    learningRate: settings.learningRate,
    weightDecay: settings.weightDecay,
    seed: context.seed('fit'),
  }));
}

function examplesOf({ labels, prices, origin: { features } }: Evidence, { config: { credit: settings }, step }: StepContext): Example[] {
  const stake = stakeOf(features);
  return Array.from(labels.savings, (saving, index) => {
    const row = labels.observations.subarray(index * features.length, (index + 1) * features.length);
    const price = settings.growthPrice + (prices[placeOf({ corpus: labels.corpora[index], position: labels.positions[index] })] ?? 0);
    const worth = saving - price * (stake(row) - CALL_BYTES);
    const freshness = settings.labelDecay ** (step - labels.steps[index]);
    return { row, target: Number(worth > 0), importance: Math.min(Math.abs(worth), settings.maxLabelBytes) * freshness };
  });
}
