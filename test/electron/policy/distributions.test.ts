import { expect, test } from 'vitest';
import { distributionOf, DISTRIBUTIONS } from '../../../electron/policy/distributions';
import { approxEntropy, meanImportanceRatio } from '../../../electron/policy/entropy';
import { Random } from '../../../shared/random';
import { constantPolicy } from './constant-policy';

const MASKED = [0.1, -Infinity, 0, 0.15, -Infinity];
const flips = distributionOf(constantPolicy(true), { kind: 'flips', rate: 0.3 });

test('approx_entropy weighs each log-probability by its importance ratio', () => {
  const decisions = [
    { cur: -0.5, gen: -0.6 },
    { cur: -1, gen: -1.1 },
    { cur: -1.5, gen: -1.6 },
  ];
  expect(approxEntropy(decisions)).toBeCloseTo(1.10517, 5);
  expect(meanImportanceRatio(decisions)).toBeCloseTo(Math.exp(0.1), 10);
});

test.each([
  ['yes or no', DISTRIBUTIONS.binary, [0.8], [0.2]],
  ['flips', flips, [0.8], [1.5]],
  ['masked columns', DISTRIBUTIONS.choice, MASKED, [0.05, -Infinity, 0.05, 0.1, -Infinity]],
  ['a number', DISTRIBUTIONS.continuous, [3], [3.1]],
])("samples of one policy estimate another's exact entropy: %s", (_name, distribution, sampling, current) => {
  const random = new Random('samples');
  const decisions = Array.from({ length: 20_000 }, () => distribution.sample(sampling, random)).map((action) => ({
    gen: distribution.logProbability(sampling, action),
    cur: distribution.logProbability(current, action),
  }));
  expect(Math.abs(approxEntropy(decisions) - distribution.entropy(current))).toBeLessThan(0.02);
  const divergence = decisions.reduce((total, { gen, cur }) => total + gen - cur, 0) / decisions.length;
  expect(Math.abs(divergence - distribution.divergence(sampling, current))).toBeLessThan(0.01);
});

test('a masked column is never drawn and adds no entropy', () => {
  const { sample, entropy, greedy } = DISTRIBUTIONS.choice;
  const random = new Random('mask');
  expect(new Set(Array.from({ length: 2000 }, () => sample(MASKED, random)))).toEqual(new Set([0, 2, 3]));
  expect(entropy([1, -Infinity, 1])).toBeCloseTo(Math.LN2, 12);
  expect(greedy([-Infinity, -1e30, -Infinity])).toBe(1);
});

test('a priority fits the unsigned integer that LLVM casts it to', () => {
  expect([-1e30, 0, Infinity].map((logit) => DISTRIBUTIONS.continuous.greedy([logit]))).toEqual([0, 16_384, 65_536]);
});
