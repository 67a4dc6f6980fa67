import { Random } from '../../../shared/random';
import { mean } from '../../../shared/statistics';
import { scoresOfActions } from '../../policy/distributions';
import type { Policy } from '../../policy/policy';
import type { DqnSettings } from '../dqn';
import type { Experience } from '../experience';
import { joinFloats } from './arrays';
import { BATCH_ROWS } from './batch-network';
import { DecisionNetwork } from './decision-network';
import { adam, type Moments } from './optimizers';

export interface QUpdate {
  policy: Policy;
  value: Float32Array;
  moments: [policy: Moments, value: Moments];
  replay: Pick<Experience, 'observations' | 'actions' | 'reward'>[];
  settings: DqnSettings;
  seed: string;
}

/** A decision's target is `reward + discount · V(next)`. */
interface Transition {
  action: number;
  reward: number;
  discount: number;
  next: number;
}

/**
 * Lowers the Huber loss between Q(s, a) = V(s) + score(s, a) - max score(s, ·) and its target. The best answer's Q is
 * then V itself, so the target network is a copy of the value network alone.
 */
export function updateQ({ policy, replay, settings, seed, ...start }: QUpdate): {
  weights: Float32Array;
  value: Float32Array;
  moments: QUpdate['moments'];
  error: number;
} {
  const network = new DecisionNetwork(policy, joinFloats(replay.map(({ observations }) => observations)));
  const transitions = transitionsOf(replay, settings);
  const [weights, value, moments] = [
    policy.network.weights.slice(),
    start.value.slice(),
    structuredClone(start.moments),
  ];
  const random = new Random(seed);
  let [target, error] = [value, 0];

  for (let update = 0; update < settings.updates; update++) {
    if (update % settings.targetEvery === 0) target = value.slice();
    const batch = Array.from({ length: BATCH_ROWS }, () => random.below(transitions.length));
    const later = valuesAt(
      network,
      target,
      batch.map((decision) => transitions[decision].next),
    );
    const now = valuesAt(network, value, batch);
    const slopes = new Map<number, number>();
    const policyGradient = network.gradient(weights, batch, (logits, decision) => {
      const { action, reward, discount, next } = transitions[decision];
      const scores = scoresOfActions(logits);
      const best = scores.indexOf(Math.max(...scores));
      const miss = now.get(decision)! + scores[action] - scores[best] - (reward + discount * later.get(next)!);
      error += Math.abs(miss) / (BATCH_ROWS * settings.updates);
      const slope = Math.max(-1, Math.min(1, miss)) / BATCH_ROWS;
      slopes.set(decision, slope);
      return scores
        .map((_, other) => slope * (Number(other === action) - Number(other === best)))
        .slice(-logits.length);
    });
    const valueGradient = network.gradient(value, batch, (outputs, decision) => {
      const share = slopes.get(decision)! / outputs.filter(Number.isFinite).length;
      return outputs.map(() => share);
    });
    adam(weights, policyGradient, moments[0], settings.learningRate);
    adam(value, valueGradient, moments[1], settings.learningRate);
  }
  return { weights, value, moments, error };
}

/** The only reward follows the last decision. */
export function transitionsOf(
  replay: QUpdate['replay'],
  { discount, lookahead, rewardScale }: DqnSettings,
): Transition[] {
  let decision = -1;
  return replay.flatMap(({ actions, reward }) =>
    Array.from(actions, (action, index) => {
      const left = actions.length - 1 - index;
      decision++;
      return left < lookahead
        ? { action, reward: rewardScale * reward * discount ** left, discount: 0, next: decision }
        : { action, reward: 0, discount: discount ** lookahead, next: decision + lookahead };
    }),
  );
}

/** Where a decision has several candidates, its value is the mean of the legal ones' outputs. */
function valuesAt(network: DecisionNetwork, weights: Float32Array, decisions: number[]): Map<number, number> {
  const values = new Map<number, number>();
  network.visit(weights, decisions, (outputs, decision) => values.set(decision, mean(outputs.filter(Number.isFinite))));
  return values;
}

export const updateQTask = { name: 'updateQ', run: updateQ };
