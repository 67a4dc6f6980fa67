import type { PpoSettings } from '../../../shared/learner-settings';
import { Random } from '../../../shared/random';
import { mean } from '../../../shared/statistics';
import { logProbability, SOFTMAX } from '../../policy/exploration';
import { sigmoid } from '../../policy/network';
import type { Policy } from '../../policy/policy';
import { BatchNetwork, inBatches } from './batch-network';
import { adam, type Moments } from './optimizers';

export interface PpoUpdate {
  policy: Policy;
  moments: Moments;
  /** One entry, or row, for each sampled decision. */
  observations: Float32Array;
  actions: Float32Array;
  sampledLogits: Float32Array;
  advantages: Float32Array;
  settings: PpoSettings;
  seed: string;
}

export interface PpoDecision {
  action: number;
  sampledLogit: number;
  advantage: number;
}

/** Each Adam step averages this share of the decisions: a module's reward says little about any one of them. */
const MINIBATCHES = 4;

/** The slope, in the logit, of one decision's loss: -min(ratio · A, clip(ratio) · A) - bonus · entropy. */
export function ppoSlope(logit: number, decision: PpoDecision, { clip, entropyBonus }: PpoSettings): number {
  const { action, advantage } = decision;
  const inline = sigmoid(logit);
  const ratio = importanceRatio(logit, decision);
  const isClipped = advantage > 0 ? ratio > 1 + clip : ratio < 1 - clip;
  const entropySlope = -logit * inline * (1 - inline);
  return -(isClipped ? 0 : advantage * ratio * (action - inline)) - entropyBonus * entropySlope;
}

export function updatePpo(update: PpoUpdate): { weights: Float32Array; moments: Moments; kl: number; clipFraction: number } {
  const { settings } = update;
  const network = new BatchNetwork(update.policy, update.observations);
  const weights = update.policy.network.weights.slice();
  const moments = structuredClone(update.moments);
  const decisions = Array.from(update.actions, (action, row) => ({
    action, sampledLogit: update.sampledLogits[row], advantage: update.advantages[row],
  }));
  const random = new Random(update.seed);
  const size = Math.ceil(decisions.length / MINIBATCHES);

  epochs: for (let epoch = 0; epoch < settings.epochs; epoch++) {
    const order = random.shuffled([...decisions.keys()]);
    for (let start = 0; start < order.length; start += size) {
      const minibatch = order.slice(start, start + size);
      const gradient = new Float32Array(weights.length);
      let kl = 0;
      for (const rows of inBatches(minibatch)) {
        const logits = network.forward(weights, rows);
        const part = network.backward(logits.map((logit, slot) => ppoSlope(logit, decisions[rows[slot]], settings) / minibatch.length));
        for (let i = 0; i < gradient.length; i++) gradient[i] += part[i];
        logits.forEach((logit, slot) => (kl += divergence(decisions[rows[slot]].sampledLogit, logit) / minibatch.length));
      }
      if (kl > settings.klLimit) break epochs;
      adam(weights, gradient, moments, settings.learningRate);
    }
  }

  const logits = network.allLogits(weights);
  const kl = mean(logits.map((logit, row) => divergence(decisions[row].sampledLogit, logit)));
  const clipFraction = mean(logits.map((logit, row) => Number(Math.abs(importanceRatio(logit, decisions[row]) - 1) > settings.clip)));
  return { weights, moments, kl, clipFraction };
}

function importanceRatio(logit: number, { action, sampledLogit }: PpoDecision): number {
  return Math.exp(logProbability(SOFTMAX, logit, action) - logProbability(SOFTMAX, sampledLogit, action));
}

/** KL(before ‖ after) of one decision. */
function divergence(before: number, after: number): number {
  const term = (action: number): number => {
    const logBefore = logProbability(SOFTMAX, before, action);
    return Math.exp(logBefore) * (logBefore - logProbability(SOFTMAX, after, action));
  };
  return term(0) + term(1);
}
