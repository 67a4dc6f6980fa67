import { Table2 } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { describeScope } from '../../shared/coverage';
import type { ModuleRewards } from '../../shared/inspection';
import type { ModuleRow } from '../../shared/run-records';
import { isActive, type RunSummary } from '../../shared/run-summary';
import { useLiveCall } from '../runs/use-live-call';
import { EmptyState, Loading } from '../ui/empty-state';
import { plural } from '../ui/format';
import { ErrorNotice } from '../ui/notice';
import { moduleLabel } from './module-names';

export type LabelledRow = ModuleRow & { label: string };
export type LabelledRewards = Omit<ModuleRewards, 'rows'> & { rows: LabelledRow[] };

/** The run's rewards at a step, or else what to show in their place. */
export function useRewards(
  run: RunSummary,
  step: number | undefined,
): { rewards?: LabelledRewards; standIn: ReactNode } {
  const { data, error, loading } = useLiveCall('inspect.rewards', { runId: run.id, step }, run);
  // Every status event brings a new `run`, which must not sort the table again.
  const paths = run.corpora.map(({ path }) => path).join('\0');
  const rewards = useMemo(() => {
    const corpora = paths.split('\0').map((path) => ({ path }));
    return data && { ...data, rows: data.rows.map((row) => ({ ...row, label: moduleLabel(row, corpora) })) };
  }, [data, paths]);

  if (error) return { standIn: <ErrorNotice error={error} /> };
  const empty = (
    <EmptyState icon={Table2} title="No module has been measured yet">
      {isActive(run)
        ? 'The first rewards come when the warm start ends.'
        : 'Resume the run: they come when the warm start ends.'}
    </EmptyState>
  );
  return { rewards, standIn: loading ? <Loading /> : empty };
}

export function describeRewards({ step, rows, isFinal, totals }: LabelledRewards): string {
  return isFinal && totals?.all
    ? `The chosen checkpoint (step ${step}), on ${describeScope(totals.all)}`
    : `The ${plural(rows.length, 'module')} that step ${step} compiled`;
}
