import { expect, it } from 'vitest';
import { binningOf } from '../../../renderer/ui/bins';
import { formatBytes, formatDuration, formatNumber, formatReward } from '../../../renderer/ui/format';

it('signs a reward, unless it rounds to nothing', () => {
  expect([0.096, -0.0123, -1e-9, 0].map(formatReward)).toEqual(['+9.60%', '−1.23%', '0.00%', '0.00%']);
});

it('carries into the next unit when rounding', () => {
  expect([999, 999_600, 186_400, -1500].map(formatBytes)).toEqual(['999 B', '1 MB', '186 kB', '−1.5 kB']);
  expect([59.4, 59.6, 245, 3599.7].map(formatDuration)).toEqual(['59s', '1m 00s', '4m 05s', '1h 00m']);
});

it('keeps small numbers visible and large ones whole', () => {
  expect([0.69314, 0.00002, 12_345].map(formatNumber)).toEqual(['0.693', '2.0e-5', '12,345']);
});

it('never puts a regression and a saving in one bin of a histogram', () => {
  const { edges, count } = binningOf([-0.031, -0.0001, 0.0001, 0.17], { withZero: true });
  const counts = count([-0.0001, 0.0001]);
  const zero = edges.indexOf(0);
  expect([counts[zero - 1], counts[zero]]).toEqual([1, 1]);
});

it.each([[[]], [[5]], [[0, 0]], [[0, 10, 1000, 5e6]]])('counts each of %j once, on either scale', (values) => {
  for (const log of [false, true]) {
    const { edges, count } = binningOf(values, { log });
    expect(count(values).reduce((a, b) => a + b)).toBe(values.length);
    expect(edges.every(Number.isFinite)).toBe(true);
  }
});
