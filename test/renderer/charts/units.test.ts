import fc from 'fast-check';
import { expect, it } from 'vitest';
import { type Axis, xAxisOver, yAxisOver } from '../../../renderer/charts/units';

const labels = ({ ticks, format }: Axis) => ticks.map((tick) => format(tick));

it('labels the x axis with round steps, counts and times', () => {
  expect(labels(xAxisOver('step', [0, 4]))).toEqual(['0', '1', '2', '3', '4']);
  expect(labels(xAxisOver('step', [0, 99_999]))).toEqual(['0', '20k', '40k', '60k', '80k']);
  expect(labels(xAxisOver('rollouts', [50_001, 50_003]))).toEqual(['50,001', '50,002', '50,003']);
  expect(labels(xAxisOver('seconds', [0, 130]))).toEqual(['0s', '30s', '1m', '1m 30s', '2m']);
});

it('labels savings in percent', () => {
  expect(labels(yAxisOver('saving', [-0.013, 0.058]))).toEqual(['−2%', '0%', '2%', '4%', '6%']);
});

it('gives any values, even flat ones, a y axis that holds them and whose labels differ', () => {
  const value = fc
    .integer({ min: -1e6, max: 1e6 })
    .chain((digits) => fc.constantFrom(digits, digits / 1e3, digits / 1e8, 0));
  fc.assert(
    fc.property(fc.constantFrom('saving', 'nats', 'count'), value, value, fc.boolean(), (unit, a, b, flat) => {
      const [low, high] = flat ? [a, a] : [Math.min(a, b), Math.max(a, b)];
      const axis = yAxisOver(unit, [low, high]);
      const slack = (axis.domain[1] - axis.domain[0]) * 1e-6;
      expect(axis.domain[0]).toBeLessThanOrEqual(low + slack);
      expect(axis.domain[1]).toBeGreaterThanOrEqual(high - slack);
      expect(new Set(labels(axis)).size).toBe(axis.ticks.length);
      expect(axis.ticks.length).toBeGreaterThan(1);
      expect(axis.ticks.length).toBeLessThan(9);
    }),
    { seed: 2, numRuns: 500 },
  );
});
