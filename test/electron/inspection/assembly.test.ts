import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sideBySide } from '../../../electron/inspection/assembly';

test('side by side, each listing stays whole and in order, and only equal lines are unchanged', () => {
  const listing = fc.array(fc.constantFrom('push', 'pop', 'call', 'ret'), { maxLength: 12 });
  fc.assert(
    fc.property(listing, listing, (before, after) => {
      const rows = sideBySide(before, after);
      expect(rows.flatMap((row) => row.before ?? [])).toEqual(before);
      expect(rows.flatMap((row) => row.after ?? [])).toEqual(after);
      for (const row of rows.filter(({ changed }) => !changed)) expect(row.before).toBe(row.after);
    }),
    { seed: 1 },
  );
});

test('a renumbered label is no change, and a replaced line faces its replacement', () => {
  expect(sideBySide(['je .LBB0_2', 'mov a', '.LBB0_2:'], ['je .LBB1_7', 'mov b', 'nop', '.LBB1_7:'])).toEqual([
    { before: 'je .LBB0_2', after: 'je .LBB1_7', changed: false },
    { before: 'mov a', after: 'mov b', changed: true },
    { after: 'nop', changed: true },
    { before: '.LBB0_2:', after: '.LBB1_7:', changed: false },
  ]);
});
