import { expect, test } from 'vitest';
import { estimateOf, holm, pairedP } from '../../shared/student-t';

// From SciPy 1.17: ttest_1samp(sin(arange(1, n + 1)) + 0.2, 0), with its confidence_interval() and pvalue.
test.each([
  [2, 0.6444758764146588, 1.5062925352189194, 0.020069733276324827],
  [3, -0.22582947713776702, 1.8870884236000638, 0.07737550155095899],
  [4, -0.7506509552377693, 1.7181939174305279, 0.3008194235322708],
  [5, -0.8473835604021868, 1.3178482202911381, 0.5788662400892203],
  [10, -0.18142833457024227, 0.8636660088138444, 0.1738590678933877],
  [31, -0.06934955193991893, 0.4613503720011413, 0.14188139421434573],
  [256, 0.11439804297448875, 0.28913366087354636, 8.382462371050734e-6],
])("the interval and the p of %i values are SciPy's", (count, low, high, p) => {
  const values = Array.from({ length: count }, (_, index) => Math.sin(index + 1) + 0.2);
  expect(estimateOf(values)).toMatchObject({ low: expect.closeTo(low, 12), high: expect.closeTo(high, 12) });
  expect(pairedP(values)).toBeCloseTo(p, 12);
  expect(pairedP(values.map((value) => -value))).toBeCloseTo(p, 12);
});

test('one value has no interval, and values that are all alike have no p', () => {
  expect(estimateOf([3])).toEqual({ mean: 3 });
  expect([[3], [0, 0], [0.1, 0.1, 0.1]].map(pairedP)).toEqual([undefined, undefined, undefined]);
});

test("Holm's correction keeps the order of the p's, and ends at 1", () => {
  const corrected = (all: number[]) => all.map((p) => Number(holm(p, all).toFixed(6)));
  expect(corrected([0.01, 0.04, 0.03, 0.005])).toEqual([0.03, 0.06, 0.06, 0.02]);
  expect(corrected([0.6, 0.6])).toEqual([1, 1]);
});
