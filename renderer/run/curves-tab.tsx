import { ChartLine } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { costOf } from '../../shared/problems/registry';
import { isActive, type RunDetail, type RunSummary } from '../../shared/run-summary';
import { ChartGrid } from '../charts/chart-grid';
import { ChartToolbar } from '../charts/chart-toolbar';
import { useChartSettings } from '../charts/chart-view';
import { ExecutedPanel } from '../profile/hot-functions';
import { ProgramSizesPanel } from '../programs/program-sizes';
import { useRunMetrics } from '../runs/use-run-metrics';
import { EmptyState, Loading } from '../ui/empty-state';
import { ErrorNotice } from '../ui/notice';
import { LiveStats } from './live-stats';
import { CommandTable, ResultStats, ResultTable } from './result';
import { RUN_METRICS, runCharts } from './run-charts';

function NoSteps({ run }: { run: RunSummary }): ReactNode {
  return (
    <EmptyState
      icon={ChartLine}
      title={isActive(run) ? 'The curves begin after the warm start' : 'This run has no steps'}
    >
      Whittle first compiles some modules with LLVM's heuristic, and teaches the policy to imitate it. That is step 0.
    </EmptyState>
  );
}

export function CurvesTab({ run, detail }: { run: RunSummary; detail?: RunDetail }): ReactNode {
  const [runId, bestStep] = [run.id, run.status.bestStep];
  const settings = useChartSettings();
  const { columns: byRun, loading, error } = useRunMetrics([runId], RUN_METRICS);
  const columns = byRun[runId];
  const cost = costOf(run.settings);
  const charts = useMemo(
    () => (columns ? runCharts({ runId, cost, columns, bestStep, ...settings }) : []),
    [runId, cost, columns, bestStep, settings],
  );
  if (loading) return <Loading />;
  if (charts.length === 0) return error ? <ErrorNotice error={error} /> : <NoSteps run={run} />;
  return (
    <>
      <ErrorNotice error={error} />
      {detail?.result ? <ResultStats {...detail} result={detail.result} /> : <LiveStats run={run} />}
      <ExecutedPanel executed={detail?.executed} />
      <ChartToolbar />
      <ChartGrid charts={charts} legends />
      {detail?.result && <ProgramSizesPanel report={detail.result} tuned />}
      {detail?.result && <CommandTable result={detail.result} />}
      {detail?.result && <ResultTable result={detail.result} config={detail.config} />}
    </>
  );
}
