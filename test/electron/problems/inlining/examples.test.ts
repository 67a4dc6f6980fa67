import fc from 'fast-check';
import { expect, test } from 'vitest';
import { drawEvenly } from '../../../../electron/problems/inlining/flips/examples';
import { Random } from '../../../../shared/random';
import { sum } from '../../../../shared/statistics';

test('each index is drawn as often as its weight deserves, to within one, and one of no weight never', () => {
  const someWeights = fc
    .array(fc.oneof(fc.constant(0), fc.nat(2000)), { minLength: 1, maxLength: 30 })
    .filter((weights) => sum(weights) > 0);
  fc.assert(
    fc.property(someWeights, fc.integer({ min: 1, max: 200 }), fc.string(), (weights, count, seed) => {
      const drawn = drawEvenly(weights, count, new Random(seed));
      expect(drawn).toHaveLength(count);
      weights.forEach((weight, index) => {
        const times = drawn.filter((draw) => draw === index).length;
        expect(Math.abs(times - (count * weight) / sum(weights))).toBeLessThan(1);
      });
    }),
    { seed: 1, numRuns: 200 },
  );
});
