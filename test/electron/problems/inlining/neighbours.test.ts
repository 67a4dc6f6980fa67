import { expect, test } from 'vitest';
import { neighbourWriter } from '../../../../electron/problems/inlining/flips/neighbours';
import { Random } from '../../../../shared/random';
import { standardDeviation } from '../../../../shared/statistics';

test('a made-up call has blurred sizes and the surroundings of another, and keeps its flags and its count of users', () => {
  const names = ['cost_estimate', 'is_multiple_blocks', 'callee_users', 'callsite_cost', 'caller_users'];
  const features = names.map((name) => ({ name, port: 0, type: 'int64_t' as const, shape: [1] }));
  const real = Float32Array.of(-40, 1, 3, -15_000, 7);
  const writeNeighbour = neighbourWriter(features, new Random('neighbours'));
  const made = Array.from({ length: 500 }, () => new Float32Array(real.length));
  for (const call of made) writeNeighbour(call, real, 0.25, Float32Array.of(0, 0, 0, 0, 9));

  expect(standardDeviation(made.map(([cost]) => Math.log(cost / -40)))).toBeCloseTo(0.25, 1);
  expect(new Set(made.map((call) => call.slice(1).join()))).toEqual(new Set(['1,3,-15000,9']));
  expect([...real]).toEqual([-40, 1, 3, -15_000, 7]);
});
