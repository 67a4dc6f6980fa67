import { bisectLeft } from 'd3-array';
import { type ReactNode, useMemo } from 'react';
import type { ModuleKey } from '../../shared/inspection';
import { costOf } from '../../shared/problems/registry';
import type { RunSummary } from '../../shared/run-summary';
import { ChartGrid } from '../charts/chart-grid';
import type { ChartSpec } from '../charts/chart-model';
import { useChartSettings } from '../charts/chart-view';
import { loggedPoints } from '../charts/curve';
import { useLiveCall } from '../runs/use-live-call';
import { useRunMetrics } from '../runs/use-run-metrics';
import { Loading } from '../ui/empty-state';
import { formatCount } from '../ui/format';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';

interface HistoryChartProps {
  run: RunSummary;
  module: ModuleKey;
  /** The step to mark. */
  shown?: number;
}

export function HistoryChart({ run, module, shown }: HistoryChartProps): ReactNode {
  const { id: runId, colour } = run;
  const { problem } = run.settings;
  const xAxis = useChartSettings((settings) => settings.xAxis);
  const { data: history, error } = useLiveCall('inspect.history', { runId, module }, run);
  const columns = useRunMetrics([runId], ['step', xAxis]).columns[runId];
  const charts = useMemo((): ChartSpec[] => {
    if (!history || !columns?.[xAxis]) return [];
    const xOf = (step: number): number | undefined => columns[xAxis].at(bisectLeft(columns.step, step));
    const step = Float64Array.from(history.steps);
    // A step's table is written before its metrics, so the newest may have no x yet.
    const y = step.map((one, index) => (xOf(one) === undefined ? NaN : history.rewards[index]));
    const curve = loggedPoints({ x: step.map((one) => xOf(one) ?? NaN), step, y });
    const markX = shown === undefined ? undefined : xOf(shown);
    const sampling = history.stride > 1 ? ` One step in ${formatCount(history.stride)} is shown.` : '';
    return [
      {
        title: 'History',
        unit: 'saving',
        yLabel: costOf({ problem }).saved,
        help: `The module's reward at each step that compiled it. Click a point to inspect that step.${sampling}`,
        mark: markX === undefined ? undefined : { x: markX, label: 'shown' },
        series: [{ key: 'reward', label: 'Reward', colour, curve, runId, module }],
      },
    ];
  }, [history, columns, xAxis, shown, problem, colour, runId, module]);

  if (charts.at(0)?.series[0].curve.y.length) return <ChartGrid charts={charts} legends={false} />;
  const waiting = error ? <ErrorNotice error={error} /> : <Loading />;
  return (
    <Panel title="History">
      {charts.length > 0 ? (
        <p className="muted">No step has compiled this module. A test module is measured only at the end.</p>
      ) : (
        waiting
      )}
    </Panel>
  );
}
