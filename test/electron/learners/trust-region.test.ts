import { expect, test } from 'vitest';
import { dot, lengthOf } from '../../../electron/learners/fitting/vectors';
import {
  bestWithin,
  nextRadius,
  orthogonalDirections,
  predictedGain,
  trustRegion,
} from '../../../electron/learners/trust-region';
import { withWeights } from '../../../electron/policy/policy';
import { Random } from '../../../shared/random';
import { madeUp } from './made-up';

test('the directions are at right angles, and no more than the weights', () => {
  const directions = orthogonalDirections(20, 12, new Random(1));
  expect(directions).toHaveLength(12);
  directions.forEach((a, i) => directions.forEach((b, j) => expect(dot(a, b)).toBeCloseTo(i === j ? 12 : 0, 3)));
});

test.each([
  ['a peak inside', [1, -2, -1, -4], [0.5, -0.25]],
  ['a plane', [3, 0, -4, 0], [0.6, -0.8]],
  ['a saddle with no slope upwards', [1, -1, 0, 1], [0.5, Math.sqrt(0.75)]],
  ['level ground', [0, 0, 0, 0], [0, 0]],
])('the best move on %s', (_name, [s1, c1, s2, c2], expected) => {
  const model = [
    { slope: s1, curvature: c1 },
    { slope: s2, curvature: c2 },
  ];
  bestWithin(model, 1).forEach((x, i) => expect(x).toBeCloseTo(expected[i], 6));
});

test('no point within the radius beats the best move', () => {
  const random = new Random('subproblem');
  for (let round = 0; round < 100; round++) {
    const model = [0, 1, 2].map(() => ({ slope: random.below(4) && random.normal(), curvature: 2 * random.normal() }));
    const radius = 0.1 + 2 * random.uniform();
    const best = bestWithin(model, radius);
    const rivals = Array.from({ length: 200 }, () => {
      const point = best.map((x) => x + radius * random.uniform() ** 3 * random.normal());
      return predictedGain(
        model,
        point.map((x) => x * Math.min(1, radius / lengthOf(point))),
      );
    });
    expect(lengthOf(best)).toBeLessThan(radius + 1e-9);
    expect(Math.max(...rivals)).toBeLessThan(predictedGain(model, best) + 1e-9);
  }
});

test('the radius grows after a good prediction at its edge, and shrinks after a loss', () => {
  const after = (length: number, gain: number, radius = 1) =>
    nextRadius(radius, { length, predicted: 1, gain }, trustRegion.settings.parse({}));
  expect([after(1, 0.9), after(0.5, 0.9), after(1, 0.1), after(1, 0), after(1, -0.1)]).toEqual([1.5, 1, 1, 1, 0.5]);
  expect(after(0.3, -Infinity, 0.3)).toBe(0.25);
});

/** One step from weights of 1, where `rewardOf` stands in for the compiles. */
async function stepOn(rewardOf: (weights: Float32Array) => number | undefined, settings: object) {
  const { policy } = madeUp('inlining', 0);
  const start = withWeights(
    policy,
    policy.network.weights.map(() => 1),
  );
  return trustRegion.step(start, trustRegion.initialState(start), {
    settings: trustRegion.settings.parse(settings),
    modules: [],
    objective: { groups: () => [[]] },
    seed: (...key) => key.join(),
    async runEpisode(_group, actorOf) {
      const reward = rewardOf(actorOf().policy.network.weights);
      return { outcomes: [], rewards: reward === undefined ? undefined : new Map([['', reward]]) };
    },
  });
}

test('with a direction for each weight, one step reaches the top of a round hill', async () => {
  const top = (i: number) => 1 + 0.2 * Math.sin(i);
  const { policy, metrics } = await stepOn((weights) => -(lengthOf(weights.map((w, i) => w - top(i))) ** 2), {
    directions: 100,
  });
  policy.network.weights.forEach((weight, i) => expect(weight).toBeCloseTo(top(i), 4));
  expect(metrics).toEqual({ accepted: 1, radius: 1 });
});

test.each([-100, undefined])('a move over a cliff, to a reward of %s, is refused', async (beyond) => {
  const slope = (weights: Float32Array) => (lengthOf(weights.map((w) => w - 1)) > 4 ? beyond : weights[0]);
  const { policy, metrics } = await stepOn(slope, { radius: 4 });
  expect(new Set(policy.network.weights)).toEqual(new Set([1]));
  expect(metrics).toEqual({ accepted: 0, radius: 2 });
});
