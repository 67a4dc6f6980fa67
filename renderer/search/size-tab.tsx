import { type ReactNode, useMemo } from 'react';
import { METRICS } from '../../shared/metrics';
import { addComparisons } from '../../shared/reward';
import type { RunSummary } from '../../shared/run-summary';
import { navigate } from '../app/navigation';
import { ChartGrid } from '../charts/chart-grid';
import { ChartToolbar } from '../charts/chart-toolbar';
import { useChartSettings } from '../charts/chart-view';
import { ProgramNotes, ProgramSizesPanel, ProgramsStat, subjectOf } from '../programs/program-sizes';
import { cloneRun } from '../runs/run-actions';
import { useLiveCall } from '../runs/use-live-call';
import { useRunMetrics } from '../runs/use-run-metrics';
import { Button } from '../ui/button';
import { Loading } from '../ui/empty-state';
import { formatCount, formatNumber, plural } from '../ui/format';
import { ErrorNotice, Notice } from '../ui/notice';
import { Stat, Stats } from '../ui/stat';
import { NoPlan } from './no-plan';
import { SEARCH_METRICS, searchCharts } from './search-charts';
import './search.css';

export function SizeTab({ run }: { run: RunSummary }): ReactNode {
  const { id: runId, status, settings, last } = run;
  const preview = useLiveCall('policies.preview', { runId }, run);
  const metrics = useRunMetrics([runId], SEARCH_METRICS);
  const xAxis = useChartSettings((view) => view.xAxis);
  const [card, columns, error] = [preview.data?.card, metrics.columns[runId], preview.error ?? metrics.error];
  const subject = card?.programs && subjectOf(card.programs);
  const charts = useMemo(
    () => (columns && subject ? searchCharts(columns, xAxis, subject) : []),
    [columns, xAxis, subject],
  );
  if (!card?.programs) {
    if (error) return <ErrorNotice error={error} />;
    return status.step < 0 ? <NoPlan run={run} /> : <Loading />;
  }
  const { baseline, policy } = addComparisons(card.programs);
  return (
    <>
      <ErrorNotice error={error} />
      <section className="run-result" aria-label="Result">
        <Stats>
          <ProgramsStat report={card} tuned />
          <Stat
            label="Bytes saved"
            value={formatCount(baseline - policy)}
            detail={`by ${plural(card.decisions ?? 0, 'decision')}`}
            help="The plain build's text, less that of the best plan so far. Each decision is one line of the plan."
          />
          <Stat
            label="Step"
            value={formatCount(last.step ?? 0) + (settings.steps ? ` of ${formatCount(settings.steps)}` : '')}
            detail={`best plan at step ${card.run.step}`}
            help="Each step builds a few trials with many changes each, and keeps the changes that saved bytes."
          />
          <Stat
            label="Compiles"
            value={formatCount(status.compiles)}
            detail={`${formatNumber(last.compiles_per_second ?? 0)} a second`}
            help={METRICS.compiles.help}
          />
        </Stats>
      </section>
      {status.state === 'finished' && policy === baseline && (
        <Notice actions={<Button onClick={() => void cloneRun(run)}>Set up another</Button>}>
          The search found nothing smaller than the plain build. More minutes may help.
        </Notice>
      )}
      <ProgramNotes report={card} />
      <ChartToolbar plain />
      <div className="search-charts">
        <ChartGrid charts={charts} legends />
      </div>
      <ProgramSizesPanel
        report={card}
        tuned
        onOpen={({ name }) => navigate({ screen: 'run', runId, tab: 'modules', program: name })}
      />
    </>
  );
}
