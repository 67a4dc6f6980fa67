import { expect, it } from 'vitest';
import { runConfigSchema } from '../../../electron/training/folder/config-schema';
import { caveatOf, resultRows } from '../../../renderer/run/result-rows';
import { compare } from '../../../shared/reward';
import type { RunResult } from '../../../shared/run-records';

const totals = (modules: number) => ({ modules, total: compare(100, 90), linked: compare(80, 75) });
const result = (splits: RunResult['splits']): RunResult => ({
  version: 1,
  step: 3,
  splits,
  corpora: [totals(7), totals(2)],
  rows: [],
});

it('lists the held-out splits first, then each corpus by name', () => {
  const config = runConfigSchema.parse({ corpora: [{ path: '/code/leveldb/' }, { path: '/code/re2' }] });
  const rows = resultRows(result({ train: totals(6), test: totals(3) }), config);
  expect(rows.map(({ label, modules }) => `${label} ${modules}`)).toEqual([
    'Test modules 3',
    'Training 6',
    'leveldb, all splits 7',
    're2, all splits 2',
  ]);
});

it('says that a result without test modules is measured on training data', () => {
  expect(caveatOf(result({ train: totals(9) }))).toMatch(/^Measured on training data/);
  expect(caveatOf(result({ train: totals(6), validation: totals(3) }))).toMatch(
    /measured on training data and on the modules that chose/,
  );
  expect(caveatOf(result({ train: totals(6), test: totals(3) }))).toBeUndefined();
});
