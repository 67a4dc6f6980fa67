import { expect, test } from 'vitest';
import { newest } from '../../../electron/learners/experience';
import { cloneActions } from '../../../electron/learners/fitting/cloning';
import { bestOfEach, EVEN_WEIGHTS, regretsBySize, reweighed } from '../../../electron/learners/weighted-imitation';
import { sigmoid } from '../../../electron/policy/network';
import { withWeights } from '../../../electron/policy/policy';
import { Scorer } from '../../../electron/policy/scorer';
import { madeUp } from './made-up';

const tried = (id: string, reward: number, baselineCost = 100) => ({
  id,
  reward,
  baselineCost,
  observations: new Float32Array(2 ** 18),
});

test('each module keeps its best, the earlier of equals, and the memory drops the module met longest ago', () => {
  const all = [tried('a', 1), tried('b', 2), tried('c', 0), tried('b', 3), tried('a', 1), tried('a', -1)];
  const best = bestOfEach(all);
  expect(best.map((one) => all.indexOf(one))).toEqual([2, 3, 0]);
  expect(
    [3, 2.5, 0.5].map((megabytes) =>
      newest(best, megabytes)
        .map(({ id }) => id)
        .join(''),
    ),
  ).toEqual(['cba', 'ba', '']);
});

test('the weights follow the regret by exponentiated gradient, averaged over the steps', () => {
  const greedy = [tried('a', 0), tried('b', 0.25), tried('c', 0, 5000), tried('d', 1, 1e6)];
  const regrets = regretsBySize(greedy, [tried('a', 0.25), tried('b', 0.5), tried('c', 1), tried('d', 1)]);
  expect(regrets).toEqual([0.5, 0, 1, 0, 0]);
  // At this rate the factors are 2, 1, 4, 1, 1, and then their squares.
  const { totals } = reweighed(reweighed(EVEN_WEIGHTS, regrets, Math.log(4)), regrets, Math.log(4));
  [2, 1, 4, 1, 1].forEach((factor, size) =>
    expect(totals[size]).toBeCloseTo(1 / 5 + factor / 9 + factor ** 2 / 23, 12),
  );
  expect(reweighed(EVEN_WEIGHTS, [0, 0, 0, 0, 0], 1).totals).toEqual([0.4, 0.4, 0.4, 0.4, 0.4]);
});

/** The logit that a clone gives the one decision that it was shown. */
function cloned(actions: number[], importance: number[], entropyBonus: number) {
  const { policy } = madeUp('inlining', 0);
  const observation = [1, -1, 0];
  const weights = cloneActions({
    policy,
    observations: Float32Array.from(actions.flatMap(() => observation)),
    actions: Float32Array.from(actions),
    importance: Float32Array.from(importance),
    entropyBonus,
    updates: 150,
    learningRate: 0.03,
    seed: 'clone',
  });
  return new Scorer(withWeights(policy, weights)).logit(Float32Array.from(observation));
}

test('where two modules disagree, the clone answers with the odds of their weights', () => {
  expect(sigmoid(cloned([1, 0], [1, 4], 0))).toBeCloseTo(1 / 5, 1);
});

test('the entropy bonus holds a certain answer where bonus · logit · probability = 1', () => {
  const logit = cloned([1], [1], 0.5);
  expect(0.5 * logit * sigmoid(logit)).toBeCloseTo(1, 1);
});
