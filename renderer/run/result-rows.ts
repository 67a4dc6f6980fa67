import { HOLD_OUTS } from '../../shared/hold-out';
import type { ProgramSize } from '../../shared/program-sizes';
import type { Totals } from '../../shared/reward';
import type { RunConfig } from '../../shared/run-config';
import type { RunResult } from '../../shared/run-records';
import { folderName } from '../ui/format';

export interface ResultRow extends Totals {
  key: string;
  label: string;
  /** How far the figure can be trusted on new code. */
  note: string;
  holdOut: string;
  /** Of a test project that was recorded. */
  programs?: ProgramSize[];
}

const SPLIT_ROWS = [
  {
    key: 'test',
    label: 'Test modules',
    note: 'Held-out modules of the same project, measured once after the policy was chosen.',
  },
  { key: 'validation', label: 'Validation', note: 'Not trained on, but it chose the checkpoint.' },
  { key: 'train', label: 'Training', note: 'Measured on training data.' },
] as const;

/** The most trustworthy first: the test projects, the splits that have modules, then each corpus. */
export function resultRows(result: RunResult, config: RunConfig): ResultRow[] {
  const splits = SPLIT_ROWS.flatMap((row) => {
    const totals = result.splits[row.key];
    return totals ? [{ ...row, holdOut: HOLD_OUTS[row.key], ...totals }] : [];
  });
  const corpora = result.corpora.map((totals, index) => ({
    key: `corpus-${index}`,
    label: `${folderName(config.corpora[index].path)}, all splits`,
    note: 'They are from this corpus, and include training modules.',
    holdOut: HOLD_OUTS.train,
    ...totals,
  }));
  const projects = (result.testProjects ?? []).map(({ name, totals, programs }, index) => ({
    key: `project-${index}`,
    label: `${name}, held-out project`,
    note: 'No part of it was trained on, and it was measured once after the policy was chosen.',
    holdOut: HOLD_OUTS.testProjects,
    programs,
    ...totals,
  }));
  return [...projects, ...splits, ...corpora];
}

/** What to say of a result that has no test modules. */
export function caveatOf({ splits, testProjects }: RunResult): string | undefined {
  if (splits.test || testProjects) return undefined;
  return splits.validation
    ? 'This run has no test modules. The result is measured on training data and on the modules that chose the checkpoint.'
    : 'Measured on training data: this run held no modules out, so other code may gain less.';
}
