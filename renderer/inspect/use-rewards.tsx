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
import { useStable } from '../ui/use-stable';
import { moduleLabel } from './module-names';
import type { InspectTabProps } from './modules-tab';
import { StepPicker } from './step-picker';

export type LabelledRow = ModuleRow & { label: string };
export type LabelledRewards = Omit<ModuleRewards, 'rows'> & { rows: LabelledRow[] };

/** The run's rewards at a step, or else what to show in their place. */
export function useRewards(
  run: RunSummary,
  step: number | undefined,
): { rewards?: LabelledRewards; standIn: ReactNode } {
  const { data, error, loading } = useLiveCall('inspect.rewards', { runId: run.id, step }, run);
  // Every status event brings a new `run`, which must not sort the table again.
  const corpora = useStable(run.corpora);
  const rewards = useMemo(
    () => data && { ...data, rows: data.rows.map((row) => ({ ...row, label: moduleLabel(row, corpora) })) },
    [data, corpora],
  );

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

export type RewardsProps = InspectTabProps & { rewards: LabelledRewards };

/** Chooses the step and, with `picker`, the split, and says what is shown. */
export function StepBar({ rewards, picker, ...choice }: RewardsProps & { picker: ReactNode }): ReactNode {
  return (
    <div className="row">
      <StepPicker {...choice} shown={rewards.step} />
      <span className="muted spacer">{describeRewards(rewards)}</span>
      {picker}
    </div>
  );
}

function describeRewards({ step, rows, isFinal, totals }: LabelledRewards): string {
  return isFinal && totals?.all
    ? `The chosen checkpoint (step ${step}), on ${describeScope(totals.all)}`
    : `The ${plural(rows.length, 'module')} that step ${step} compiled`;
}
