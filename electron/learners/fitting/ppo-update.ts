import { Random } from '../../../shared/random';
import { defers } from '../../policy/deferral';
import { type SmoothDistribution, smoothDistributionOf } from '../../policy/distributions';
import type { Policy } from '../../policy/policy';
import type { PpoSettings } from '../ppo';
import { DecisionNetwork } from './decision-network';
import { adam, type Moments } from './optimizers';

export interface PpoUpdate {
  policy: Policy;
  moments: Moments;
  /** Each of these holds every sampled decision in turn. */
  observations: Float32Array;
  actions: Float32Array;
  sampledLogits: Float32Array;
  advantages: Float32Array;
  settings: PpoSettings;
  seed: string;
}

export interface PpoDecision {
  action: number;
  sampledLogits: ArrayLike<number>;
  advantage: number;
}

/** Each Adam step averages this share of the decisions: a module's reward says little about any one of them. */
const MINIBATCHES = 4;

/** The slopes, in the logits, of one decision's loss: -min(ratio · A, clip(ratio) · A) - bonus · entropy. */
export function ppoSlopes(
  distribution: SmoothDistribution,
  logits: ArrayLike<number>,
  decision: PpoDecision,
  { clip, entropyBonus }: PpoSettings,
): number[] {
  const { action, advantage } = decision;
  const ratio = importanceRatio(distribution, logits, decision);
  const isClipped = advantage > 0 ? ratio > 1 + clip : ratio < 1 - clip;
  const entropySlopes = distribution.entropySlopes(logits);
  return distribution
    .logProbabilitySlopes(logits, action)
    .map((slope, column) => -(isClipped ? 0 : advantage * ratio * slope) - entropyBonus * entropySlopes[column]);
}

export function updatePpo(update: PpoUpdate): {
  weights: Float32Array;
  moments: Moments;
  kl: number;
  clipFraction: number;
} {
  const { settings, policy } = update;
  const distribution = smoothDistributionOf(policy);
  const network = new DecisionNetwork(policy, update.observations);
  const weights = policy.network.weights.slice();
  const moments = structuredClone(update.moments);
  const columns = update.sampledLogits.length / update.actions.length;
  const decisions = Array.from(update.actions, (action, index): PpoDecision => ({
    action,
    sampledLogits: update.sampledLogits.subarray(index * columns, (index + 1) * columns),
    advantage: update.advantages[index],
  }));
  const random = new Random(update.seed);
  const answered = answeredByNetwork(update);
  const size = Math.ceil(answered.length / MINIBATCHES);

  epochs: for (let epoch = 0; epoch < settings.epochs; epoch++) {
    const order = random.shuffled(answered);
    for (let start = 0; start < order.length; start += size) {
      const minibatch = order.slice(start, start + size);
      let kl = 0;
      const gradient = network.gradient(weights, minibatch, (logits, index) => {
        kl += distribution.divergence(decisions[index].sampledLogits, logits) / minibatch.length;
        return ppoSlopes(distribution, logits, decisions[index], settings).map((slope) => slope / minibatch.length);
      });
      if (kl > settings.klLimit) break epochs;
      adam(weights, gradient, moments, settings.learningRate);
    }
  }

  let [kl, clipFraction] = [0, 0];
  network.visit(weights, answered, (logits, index) => {
    kl += distribution.divergence(decisions[index].sampledLogits, logits) / answered.length;
    clipFraction +=
      Number(Math.abs(importanceRatio(distribution, logits, decisions[index]) - 1) > settings.clip) / answered.length;
  });
  return { weights, moments, kl, clipFraction };
}

/** The weights have no say in a decision that was left to LLVM. */
function answeredByNetwork({ policy: { deferral }, observations, actions }: PpoUpdate): number[] {
  const width = observations.length / actions.length;
  return [...actions.keys()].filter(
    (index) => !deferral || !defers(deferral, observations.subarray(index * width, (index + 1) * width)),
  );
}

function importanceRatio(
  { logProbability }: SmoothDistribution,
  logits: ArrayLike<number>,
  { action, sampledLogits }: PpoDecision,
): number {
  return Math.exp(logProbability(logits, action) - logProbability(sampledLogits, action));
}

export const updatePpoTask = { name: 'updatePpo', run: updatePpo };
