import { Random } from '../../../../shared/random';
import { sum } from '../../../../shared/statistics';
import { joinFloats } from '../../../learners/fitting/arrays';
import type { Examples } from '../../../learners/fitting/supervised';
import type { Outcome } from '../../../learners/learner';
import { widened } from '../../../policy/deferral';
import { sigmoid } from '../../../policy/network';
import { type Policy, withWeights } from '../../../policy/policy';
import { observationAt } from '../../../rollouts/trajectory-recorder';
import { CALL_BYTES, soleCallOf, bytesEstimator } from './estimated-bytes';
import { drawEvenly } from './examples';
import { fitCallsTask } from './fit';
import type { FlipsContext } from './flips';
import type { GrowthPrices } from './growth-prices';
import { type Labels, placeOf } from './label-store';

export interface Evidence {
  labels: Labels;
  prices: GrowthPrices;
  /** The greedy compiles of the current policy. */
  kept: Outcome[];
  /** The policy that the run began with. */
  origin: Policy;
}

const ANCHORS = 4000;
/** Anchors grow for this long. The first fits must move far, and later ones must not undo what works. */
const SETTLING_STEPS = 20;
/**
 * What inlining a sole call is taken to save: the call, a prologue and an unwind entry. What is measured there is mostly
 * the luck of register allocation in a large function, which the network would learn by heart.
 */
const SOLE_CALL_SAVING = 80;

/** Weighted by their bytes, the labels pull the logit to the side with the larger expected saving. */
export async function fitEvidence(start: Policy, evidence: Evidence, context: FlipsContext): Promise<Policy> {
  const { labels, kept, origin } = evidence;
  if (labels.savings.length === 0 || kept.every(({ rollout }) => rollout.logits.length === 0)) return start;
  const { caution: priorWeight, updates, learningRate, weightDecay } = context.settings;
  const measured = examplesOf(evidence, context);
  if (sum(measured.importance) === 0) return start;
  return withWeights(
    widened(start, [labels.observations]),
    await context.compute(fitCallsTask, {
      policy: start,
      origin,
      measured,
      anchors: anchorsOf(evidence, context),
      priorWeight,
      updates,
      learningRate,
      weightDecay,
      seed: context.seed('fit'),
    }),
  );
}

function examplesOf({ labels, prices, origin: { features } }: Evidence, { settings, step }: FlipsContext): Examples {
  const [estimatedBytes, isSoleCall] = [bytesEstimator(features), soleCallOf(features)];
  const worths = labels.savings.map((saving, index) => {
    const row = labels.observations.subarray(index * features.length, (index + 1) * features.length);
    if (isSoleCall(row)) return SOLE_CALL_SAVING;
    const price =
      settings.growthPrice +
      (prices[placeOf({ corpus: labels.corpora[index], position: labels.positions[index] })] ?? 0);
    return saving - price * (estimatedBytes(row) - CALL_BYTES);
  });
  return {
    rows: labels.observations,
    targets: worths.map((worth) => Number(worth > 0)),
    importance: worths.map(
      (worth, index) =>
        Math.min(Math.abs(worth), settings.maxLabelBytes) * settings.labelDecay ** (step - labels.steps[index]),
    ),
  };
}

/** The current policy's own answers, drawn by their estimated bytes. */
function anchorsOf({ kept, origin: { features } }: Evidence, { settings, seed, step }: FlipsContext): Examples {
  const estimatedBytes = bytesEstimator(features);
  const decisions = kept.flatMap(({ rollout }) =>
    Array.from(rollout.logits, (logit, index) => ({ logit, row: observationAt(rollout.trajectory, index) })),
  );
  const estimates = decisions.map(({ row }) => estimatedBytes(row));
  const drawn = drawEvenly(estimates, ANCHORS, new Random(seed('anchors'))).map((index) => decisions[index]);
  return {
    rows: joinFloats(drawn.map(({ row }) => row)),
    targets: Float32Array.from(drawn, ({ logit }) => sigmoid(logit)),
    importance: new Float32Array(ANCHORS).fill(
      (settings.anchor * Math.min(step, SETTLING_STEPS) * sum(estimates)) / ANCHORS,
    ),
  };
}
