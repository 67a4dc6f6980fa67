import type { Totals } from '../../shared/reward';
import type { RunConfig } from '../../shared/run-config';
import type { RunResult } from '../../shared/run-records';
import { folderName } from '../ui/format';

export interface ResultRow extends Totals {
  key: string;
  label: string;
  /** How far the figure can be trusted on new code. */
  note: string;
}

const SPLIT_ROWS = [
  { key: 'test', label: 'Test', note: 'Held out: measured once, after the policy was chosen.' },
  { key: 'validation', label: 'Validation', note: 'Not trained on, but it chose the checkpoint.' },
  { key: 'train', label: 'Training', note: 'Measured on training data.' },
] as const;

/** The splits that have modules, most trustworthy first, then each corpus. */
export function resultRows(result: RunResult, config: RunConfig): ResultRow[] {
  const splits = SPLIT_ROWS.flatMap((row) => {
    const totals = result.splits[row.key];
    return totals ? [{ ...row, ...totals }] : [];
  });
  const corpora = result.corpora.map((totals, index) => ({
    key: `corpus-${index}`,
    label: `${folderName(config.corpora[index].path)}, all splits`,
    note: 'They are from this corpus, and include training modules.',
    ...totals,
  }));
  return [...splits, ...corpora];
}

/** What to say of a result that has no test modules. */
export function caveatOf({ splits }: RunResult): string | undefined {
  if (splits.test) return undefined;
  return splits.validation
    ? 'This run has no test modules. The result is measured on training data and on the modules that chose the checkpoint.'
    : 'Measured on training data: this run held no modules out, so other code may gain less.';
}
