import { Random } from '../../../../shared/random';
import { sum } from '../../../../shared/statistics';
import { joinFloats } from '../../../learners/fitting/arrays';
import { type Examples, fitRows, type RowFit } from '../../../learners/fitting/supervised';
import { sigmoid } from '../../../policy/network';
import type { Policy } from '../../../policy/policy';
import { Scorer } from '../../../policy/scorer';
import { bytesEstimator } from './estimated-bytes';
import { drawEvenly } from './examples';
import { neighbourWriter } from './neighbours';

export interface CallFit extends Pick<RowFit, 'policy' | 'updates' | 'learningRate' | 'weightDecay' | 'seed'> {
  measured: Examples;
  /** They hold the decisions that were not measured where they are. */
  anchors: Examples;
  /** It answers for the prior's calls, which together weigh `priorWeight` times as much as all that was measured. */
  origin: Policy;
  priorWeight: number;
}

const BLURRED_LABELS = 16_000;
const PRIOR_CALLS = 8000;
const LABEL_SPREAD = 0.15;
/** The caller tells a little of what inlining saves, and much of which call it is. So only this share of the copies keep theirs. */
const IN_PLACE_SHARE = 0.5;
const PRIOR_SPREAD = 0.8;

/** Fits blurred labels, anchors, and a prior: made-up calls far from the real ones, which stand for unseen code. */
export function fitCalls({ measured, anchors, origin, priorWeight, ...fit }: CallFit): Float32Array {
  const { features } = fit.policy;
  const rowOf = (rows: Float32Array, index: number): Float32Array =>
    rows.subarray(index * features.length, (index + 1) * features.length);
  const real = Array.from(anchors.targets, (_, index) => rowOf(anchors.rows, index));
  const random = new Random(fit.seed, 'neighbours');
  const anyCall = (): Float32Array => real[random.below(real.length)];
  const writeNeighbour = neighbourWriter(features, random);
  const madeUp = new Float32Array((BLURRED_LABELS + PRIOR_CALLS) * features.length);
  const weight = sum(measured.importance);

  // A heavy label is blurred many times. With one blurred copy, the network would learn it at the wrong place.
  const labelTargets = drawEvenly(measured.importance, BLURRED_LABELS, random).map((label, index) => {
    const call = rowOf(measured.rows, label);
    writeNeighbour(rowOf(madeUp, index), call, LABEL_SPREAD, random.uniform() < IN_PLACE_SHARE ? call : anyCall());
    return measured.targets[label];
  });

  const estimatedBytes = bytesEstimator(features);
  const scorer = new Scorer(origin);
  const prior = Array.from({ length: PRIOR_CALLS }, (_, index) => {
    const [anchor, row] = [real[index % real.length], rowOf(madeUp, BLURRED_LABELS + index)];
    writeNeighbour(row, anchor, PRIOR_SPREAD, anyCall());
    // Anchors are drawn by their estimated bytes already.
    return { target: sigmoid(scorer.logit(row)), share: estimatedBytes(row) / estimatedBytes(anchor) };
  });
  const perShare = (priorWeight * weight) / sum(prior.map(({ share }) => share));

  return fitRows({
    ...fit,
    loss: 'logistic',
    rows: joinFloats([madeUp, anchors.rows]),
    targets: joinFloats([labelTargets, prior.map(({ target }) => target), anchors.targets]),
    importance: joinFloats([
      labelTargets.map(() => weight / BLURRED_LABELS),
      prior.map(({ share }) => share * perShare),
      anchors.importance,
    ]),
  });
}

export const fitCallsTask = { name: 'fitCalls', run: fitCalls };
