import { type ReactNode, useMemo } from 'react';
import type { FeatureImportance } from '../../shared/inspection';
import { PROBLEM_INFO } from '../../shared/problems/registry';
import type { RunSummary } from '../../shared/run-summary';
import { numberColumn, textColumn } from '../ui/columns';
import { type Column, DataTable } from '../ui/data-table';
import { formatCount, formatPercent, plural } from '../ui/format';
import { Panel } from '../ui/panel';
import { useWork } from './use-work';

type Feature = FeatureImportance['features'][number];

function FeatureTable({ features, csvName }: { features: Feature[]; csvName: string }): ReactNode {
  const columns = useMemo((): Column<Feature>[] => {
    const most = features[0].mean || 1;
    const cell = ({ mean, low, high }: Feature): ReactNode => (
      <span className="inspect-bar" title={`${formatPercent(low)} to ${formatPercent(high)} over the shuffles`}>
        <span>
          <span style={{ width: `${(100 * mean) / most}%` }} />
        </span>
        {formatPercent(mean)}
      </span>
    );
    return [
      textColumn('Feature', (row) => row.name),
      numberColumn('Changed', 116, (row) => row.mean, { help: 'The share of decisions that change', cell }),
    ];
  }, [features]);
  return <DataTable label="Features" rows={features} columns={columns} csvName={csvName} />;
}

export function ImportancePanel({ run, step }: { run: RunSummary; step?: number }): ReactNode {
  const { data, standIn } = useWork('inspect.importance', { runId: run.id, step });
  const sample =
    data &&
    ` Step ${formatCount(data.step)}, ${plural(data.decisions, 'decision')} of ${plural(data.modules, 'module')}.`;
  const counted = PROBLEM_INFO[run.settings.problem].importanceCounts ?? 'Decisions that change';
  return (
    <Panel
      title="What the policy relies on"
      help={
        <>
          {counted} when a feature is shuffled.{sample}
        </>
      }
      flush={data !== undefined}
    >
      {data ? <FeatureTable features={data.features} csvName={`${run.name} importance`} /> : standIn}
    </Panel>
  );
}
