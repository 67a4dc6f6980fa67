import { expect, test } from 'vitest';
import { es, estimateGradient } from '../../../electron/learners/es';
import { dot, lengthOf } from '../../../electron/learners/fitting/vectors';
import { lasso, ridge } from '../../../electron/learners/regression-gradient';
import { Random } from '../../../shared/random';
import { mean } from '../../../shared/statistics';

function measured(gradient: number[], count: number, noise = 0) {
  const random = new Random('regression');
  const directions = Array.from({ length: count }, () => Float32Array.from(gradient, () => random.normal()));
  const slopes = directions.map((direction) => dot(direction, gradient) + noise * random.normal());
  /** Xᵀ(y - X g), the pull of the squared error on each weight. */
  const pullsAt = (fitted: ArrayLike<number>) =>
    gradient.map((_, weight) =>
      directions.reduce((total, direction, i) => total + direction[weight] * (slopes[i] - dot(direction, fitted)), 0),
    );
  return { directions, slopes, pullsAt };
}

const SPARSE = Array.from({ length: 200 }, (_, weight) => ({ 7: 3, 50: -2, 120: 1.5 })[weight] ?? 0);

test.each([
  [SPARSE, 8],
  [[3, -1, 0, 2], 30],
])('ridge meets its normal equations (%#)', (gradient, count) => {
  const { directions, slopes, pullsAt } = measured(gradient, count, 0.5);
  const fitted = ridge(directions, slopes, 0.1);
  const penalty = 0.1 * mean(directions.map((direction) => dot(direction, direction)));
  pullsAt(fitted).forEach((pull, weight) => expect(pull).toBeCloseTo(penalty * fitted[weight], 2));
});

test('lasso meets its conditions of optimality', () => {
  const { directions, slopes, pullsAt } = measured(SPARSE, 20, 0.5);
  const fitted = lasso(directions, slopes, 0.2);
  const penalty = 0.2 * Math.max(...pullsAt(SPARSE.map(() => 0)).map(Math.abs));
  pullsAt(fitted).forEach((pull, weight) => {
    if (fitted[weight] === 0) expect(Math.abs(pull)).toBeLessThan(1.001 * penalty);
    else expect(pull / penalty).toBeCloseTo(Math.sign(fitted[weight]), 3);
  });
  expect(fitted.filter(Boolean).length).toBeGreaterThan(0);
});

test('from 40 directions of 200 weights, lasso finds a sparse gradient that the average misses', () => {
  const { directions, slopes } = measured(SPARSE, 40);
  const trials = directions.map((direction, i) => ({ direction, ahead: slopes[i], behind: -slopes[i] }));
  const [average, fitted] = ['monte-carlo', 'lasso'].map((gradient) =>
    estimateGradient(trials, es.settings.parse({ gradient }))!,
  );
  const cosine = (estimate: Float32Array) => dot(estimate, SPARSE) / lengthOf(estimate) / lengthOf(SPARSE);
  expect(cosine(average)).toBeLessThan(0.6);
  expect(cosine(fitted)).toBeGreaterThan(0.98);
  expect(lengthOf(fitted)).toBeCloseTo(lengthOf(average), 4);
});

test.each(['ridge', 'lasso'])('%s gives no gradient where every reward is the same', (gradient) => {
  const trials = measured([1, 2], 3).directions.map((direction) => ({ direction, ahead: 1, behind: 1 }));
  expect(lengthOf(estimateGradient(trials, es.settings.parse({ gradient }))!)).toBe(0);
});
