import fc from 'fast-check';
import { expect, test } from 'vitest';
import { totalsOf } from '../../../electron/evaluation/totals';
import { beats } from '../../../electron/training/checkpoints';
import { describeGaps, describeScope } from '../../../shared/coverage';
import { rolloutsOf } from '../../support/rollouts';
import { tinyCorpus } from '../../support/tiny-corpus';

const {
  modules: [first],
  rollout,
} = await rolloutsOf(await tinyCorpus());
const real = await rollout(first, { kind: 'plain' });
const size = fc.integer({ min: 1, max: 100_000 });
const outcome = ([before, after]: [number, number], position: number) => ({
  module: { corpus: 0, position, baseline: { ...real, cost: before } },
  rollout: { ...real, cost: after },
});

test('a failure gives no better total than leaving the module out, or than counting it as unchanged, and is told', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(size, size), { minLength: 1 }), fc.array(size, { minLength: 1 }), (pairs, sizes) => {
      const [outcomes, unchanged] = [pairs.map(outcome), sizes.map((bytes, index) => outcome([bytes, bytes], index))];
      const totals = totalsOf({ outcomes, failed: unchanged.map(({ module }) => module) });
      const others = [outcomes, [...outcomes, ...unchanged]].map((some) => totalsOf({ outcomes: some }).total.reward);
      expect(totals.total.reward).toBe(Math.min(...others));
      expect(describeGaps(totals)).toContain(`failed on ${sizes.length} module`);
    }),
    { seed: 1 },
  );
});

test('a total says how large its sample is', () => {
  const outcomes = [outcome([10, 9], 0), outcome([10, 9], 1)];
  expect(describeScope(totalsOf({ outcomes }))).toBe('2 modules');
  expect(describeScope(totalsOf({ outcomes, leftOut: 1, unsampled: 5997 }))).toBe('a sample of 3 of 6,000 modules');
  expect(describeGaps(totalsOf({ outcomes }))).toBe('');
});

test('a checkpoint does not win by failing, on more modules or on other ones', () => {
  expect(beats({ reward: 0.9, failed: ['a'] }, { reward: -0.1, failed: [] })).toBe(false);
  expect(beats({ reward: 0.9, failed: ['a'] }, { reward: 0.1, failed: ['b'] })).toBe(false);
  expect(beats({ reward: 0.2, failed: ['a'] }, { reward: 0.1, failed: ['a'] })).toBe(true);
  expect(beats({ reward: -0.1, failed: [] }, { reward: 0.9, failed: ['a'] })).toBe(true);
});
