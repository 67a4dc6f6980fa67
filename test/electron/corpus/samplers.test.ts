import { expect, test } from 'vitest';
import { samplers } from '../../../electron/corpus/samplers';
import { dealSplits } from '../../../electron/corpus/split';
import { Random } from '../../../shared/random';

const MODULES = Array.from({ length: 12 }, (_, size) => size);

test('the whole-corpus sampler gives every module at each step, and refuses any other count, naming both', () => {
  const sample = samplers.whole(MODULES, 0);
  expect([sample(1, 12), sample(2, 12)]).toEqual([MODULES, MODULES]);
  for (const count of [11, 13]) expect(() => sample(1, count)).toThrow(new RegExp(`12 modules, but ${count}`));
});

test('the bucketed sampler draws one module of each size range, and in time all of them', () => {
  const draws = Array.from({ length: 30 }, (_, step) => samplers.bucketed(MODULES, 0)(step + 1, 4));
  for (const draw of draws) expect(draw.map((size) => Math.floor(size / 3))).toEqual([0, 1, 2, 3]);
  expect(new Set(draws.flat()).size).toBe(12);
});

test('the shuffled sampler repeats no module until it has dealt them all', () => {
  const deck = (steps: number[]) => steps.flatMap((step) => samplers.shuffled(MODULES, 0)(step, 4));
  for (const steps of [
    [1, 2, 3],
    [4, 5, 6],
  ])
    expect(deck(steps).sort((a, b) => a - b)).toEqual(MODULES);
  expect(deck([4, 5, 6])).not.toEqual(deck([1, 2, 3]));
});

test.each(['bucketed', 'shuffled'] as const)('a %s draw depends on the seed and the step alone', (name) => {
  const used = samplers[name](MODULES, 7);
  used(1, 4);
  expect(used(5, 4)).toEqual(samplers[name](MODULES, 7)(5, 4));
  expect(used(5, 4)).not.toEqual(samplers[name](MODULES, 8)(5, 4));
  expect(used(1, 99)).toHaveLength(12);
});

test('each split gets its share of small and large modules alike, and a lone module is trained on', () => {
  const weights = { train: 0.6, validation: 0.2, test: 0.2 };
  const splits = dealSplits(40, weights, new Random(0));
  for (const half of [splits.slice(0, 20), splits.slice(20)]) {
    expect(Object.keys(weights).map((split) => half.filter((dealt) => dealt === split).length)).toEqual([12, 4, 4]);
  }
  expect(dealSplits(1, weights, new Random(0))).toEqual(['train']);
});
