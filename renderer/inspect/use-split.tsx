import { type ReactNode, useMemo, useState } from 'react';
import { type Split, SPLITS } from '../../shared/run-records';
import { Radios } from '../ui/choices';

const LABELS = { all: 'All', train: 'Train', validation: 'Validation', test: 'Test' };

/** The rows of the split that the user has picked, and the control to pick it with. */
export function useSplit<Row extends { split?: Split }>(
  all: Row[],
): { split: Split | 'all'; rows: Row[]; picker: ReactNode } {
  const [wanted, setWanted] = useState<Split | 'all'>('all');
  const present = useMemo(() => SPLITS.filter((split) => all.some((row) => row.split === split)), [all]);
  const split = present.find((one) => one === wanted) ?? 'all';
  const rows = useMemo(() => (split === 'all' ? all : all.filter((row) => row.split === split)), [all, split]);
  const options = (['all', ...present] as const).map((value) => ({ value, label: LABELS[value] }));
  return {
    split,
    rows,
    picker: present.length > 1 && <Radios label="Split" options={options} value={split} onChange={setWanted} />,
  };
}
