import { expect, test } from 'vitest';
import { stakesOf } from '../../../build/pretrain/stakes';

// Inlining its three calls costs 60 bytes of copies, and frees a function of 100.
const callee = { saving: 40, copies: 60, rows: [[0], [1, 2]] };

test("a module's yes earns the function if the other modules agree, and otherwise only pays for its copies", () => {
  const bytes = (chances: number[]) => stakesOf(callee, (row) => chances[row]).map((stake) => stake.bytes);
  expect(bytes([1, 1, 1])).toEqual([80, 30, 30]);
  expect(bytes([1, 1, 0])).toEqual([-20, 30, 30]);
  expect(bytes([0.5, 0, 0])).toEqual([-20, 5, 5]);
});
