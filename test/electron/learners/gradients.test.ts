import { expect, test } from 'vitest';
import { es, estimateGradient } from '../../../electron/learners/es';
import { DecisionNetwork } from '../../../electron/learners/fitting/decision-network';
import { ppoSlopes } from '../../../electron/learners/fitting/ppo-update';
import { fitRows } from '../../../electron/learners/fitting/supervised';
import { compareWithBaseline, ppo } from '../../../electron/learners/ppo';
import { smoothDistributionOf } from '../../../electron/policy/distributions';
import { withWeights } from '../../../electron/policy/policy';
import { Scorer } from '../../../electron/policy/scorer';
import { evidenceOf } from '../../../electron/problems/regalloc/function-es';
import { Random } from '../../../shared/random';
import { madeUp } from './made-up';

function cosine(a: ArrayLike<number>, b: ArrayLike<number>) {
  const dot = (x: ArrayLike<number>, y: ArrayLike<number>) =>
    Array.from(x).reduce((total, value, i) => total + value * y[i], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

test.each(['inlining', 'eviction', 'priority'] as const)(
  "PPO's gradient matches finite differences of its loss: %s",
  (problem) => {
    const { policy, observations, random } = madeUp(problem, 150);
    const settings = ppo.settings.parse({ entropyBonus: 0.1 });
    const distribution = smoothDistributionOf(policy);
    const older = new Scorer(
      withWeights(
        policy,
        policy.network.weights.map((weight) => weight + 0.08 * random.normal()),
      ),
    );
    const decisions = observations.map((observation) => {
      const sampledLogits = older.logits(observation).slice();
      return { sampledLogits, action: distribution.sample(sampledLogits, random), advantage: random.normal() };
    });
    let clipped = 0;
    const loss = (weights: Float32Array) => {
      const scorer = new Scorer(withWeights(policy, weights));
      return decisions.reduce((total, { sampledLogits, action, advantage }, index) => {
        const logits = scorer.logits(observations[index]);
        const ratio = Math.exp(
          distribution.logProbability(logits, action) - distribution.logProbability(sampledLogits, action),
        );
        const bounded = Math.min(1 + settings.clip, Math.max(1 - settings.clip, ratio));
        clipped += Number(bounded !== ratio);
        return (
          total -
          Math.min(ratio * advantage, bounded * advantage) -
          settings.entropyBonus * distribution.entropy(logits)
        );
      }, 0);
    };

    const { weights } = policy.network;
    const gradient = new DecisionNetwork(
      policy,
      Float32Array.from(observations.flatMap((observation) => [...observation])),
    ).gradient(weights, [...decisions.keys()], (logits, index) =>
      ppoSlopes(distribution, logits, decisions[index], settings),
    );
    const step = 2 ** -12;
    const differences = weights.map(
      (weight, i) => (loss(weights.with(i, weight + step)) - loss(weights.with(i, weight - step))) / (2 * step),
    );
    expect(clipped).toBeGreaterThan(0);
    expect(Math.hypot(...gradient.map((slope, i) => slope - differences[i])) / Math.hypot(...differences)).toBeLessThan(
      0.02,
    );
  },
);

test('a fit takes the side on which the labels weigh more', () => {
  const { policy } = madeUp('inlining', 0);
  const [rare, common] = [
    [1, -1, 0],
    [1, 1, 0],
  ];
  const weights = fitRows({
    policy,
    loss: 'logistic',
    rows: Float32Array.from([rare, rare, rare, common, common].flat()),
    targets: Float32Array.of(1, 1, 0, 1, 0),
    importance: Float32Array.of(10, 10, 180, 75, 25),
    updates: 600,
    learningRate: 0.02,
    weightDecay: 0,
    seed: 'fit',
  });
  const { logit } = new Scorer(withWeights(policy, weights));
  expect(logit(Float32Array.from(rare))).toBeCloseTo(Math.log(20 / 180), 0);
  expect(logit(Float32Array.from(common))).toBeCloseTo(Math.log(75 / 25), 0);
});

const SLOPE = [3, -1, 0, 2];
function trialsOnSlope(estimator: 'antithetic' | 'forward', sigma: number) {
  const random = new Random('trials');
  return Array.from({ length: 4000 }, () => {
    const direction = Float32Array.from(SLOPE, () => random.normal());
    const rise = sigma * SLOPE.reduce((total, slope, i) => total + slope * direction[i], 0);
    return { direction, ahead: 5 + rise, behind: estimator === 'antithetic' ? 5 - rise : 5 };
  });
}

test.each(['antithetic', 'forward'] as const)("ES's %s estimator finds a known slope", (estimator) => {
  const settings = es.settings.parse({ estimator, normalizeRewards: false });
  const trials = trialsOnSlope(estimator, settings.sigma);
  estimateGradient(trials, settings)!.forEach((slope, i) => expect(Math.abs(slope - SLOPE[i])).toBeLessThan(0.25));
  expect(
    cosine(estimateGradient(trials, { ...settings, normalizeRewards: true, topDirections: 500 })!, SLOPE),
  ).toBeGreaterThan(0.99);
});

test('ES drops a pair with a failed half, and skips a step with under 40% left', () => {
  const settings = es.settings.parse({});
  const trials = trialsOnSlope('antithetic', 1).slice(0, 10);
  const failing = (count: number) => trials.map((trial, i) => (i < count ? { ...trial, behind: undefined } : trial));
  expect(estimateGradient(failing(6), settings)).toEqual(estimateGradient(trials.slice(6), settings));
  expect(estimateGradient(failing(7), settings)).toBeUndefined();
});

test("the functions' trials point up a known slope, and say nothing when there are none", () => {
  const trials = trialsOnSlope('antithetic', 1).map(({ direction, ahead, behind }) => ({
    direction,
    gain: ahead - behind,
  }));
  expect(cosine(evidenceOf(trials, SLOPE.length), SLOPE)).toBeGreaterThan(0.99);
  expect([...evidenceOf([], 2)]).toEqual([0, 0]);
});

test("PPO compares a reward with its group's, or with a moving average", () => {
  expect(compareWithBaseline([1, 3], 0, ppo.settings.parse({ baseline: 'group' })).advantages).toEqual([-1, 1]);
  const moving = compareWithBaseline([1, 3], 1, ppo.settings.parse({ baseline: 'moving' }));
  expect(moving.advantages).toEqual([0, 2]);
  expect(moving.average).toBeCloseTo(0.8 * 1 + 0.2 * 2, 12);
});
