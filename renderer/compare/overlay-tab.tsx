import { SlidersHorizontal } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { decidingMetric } from '../../shared/measure';
import { type MetricName, METRICS } from '../../shared/metrics';
import { costOf } from '../../shared/problems/registry';
import type { RunSummary } from '../../shared/run-summary';
import { ChartGrid } from '../charts/chart-grid';
import { ChartToolbar } from '../charts/chart-toolbar';
import { useChartSettings } from '../charts/chart-view';
import { X_AXES } from '../charts/units';
import { isSearch } from '../experiment/catalogue';
import { useRunMetrics } from '../runs/use-run-metrics';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/choices';
import { Dialog } from '../ui/dialog';
import { Loading } from '../ui/empty-state';
import { ErrorNotice, Notice } from '../ui/notice';
import { useStable } from '../ui/use-stable';
import { useComparison } from './compare-store';
import { type Entry, overlayChart } from './overlay';

const CHARTABLE = (Object.keys(METRICS) as MetricName[]).filter((name) => !X_AXES.some((axis) => axis === name));

function defaultMetrics(runs: readonly RunSummary[]): MetricName[] {
  if (runs.every(({ settings }) => isSearch(settings))) return ['programs_reward', 'programs_text', 'decisions'];
  const leading = runs.flatMap(({ chosenOn, settings }): MetricName[] => {
    const deciding = decidingMetric(settings, chosenOn);
    return settings.rewardCommand || chosenOn === 'programs' ? [deciding] : [deciding, `${chosenOn}_total`];
  });
  return [...new Set(leading), 'reward_mean', 'entropy'];
}

function MetricsDialog({
  offered,
  chosen,
  onClose,
}: {
  offered: MetricName[];
  chosen: MetricName[];
  onClose: () => void;
}): ReactNode {
  const [ticked, setTicked] = useState(chosen);
  function show(metrics: MetricName[] | undefined): void {
    useComparison.setState({ metrics });
    onClose();
  }
  return (
    <Dialog
      title="Metrics to chart"
      wide
      onClose={onClose}
      submit={{ label: 'Show', run: () => show(ticked) }}
      footer={<Button onClick={() => show(undefined)}>Use the defaults</Button>}
    >
      <div className="form-grid">
        {offered.map((name) => (
          <Checkbox
            key={name}
            label={METRICS[name].title}
            help={METRICS[name].help}
            checked={ticked.includes(name)}
            onChange={(checked) => setTicked(checked ? [...ticked, name] : ticked.filter((other) => other !== name))}
          />
        ))}
      </div>
    </Dialog>
  );
}

export function OverlayTab({ runs, entries }: { runs: readonly RunSummary[]; entries: readonly Entry[] }): ReactNode {
  const settings = useChartSettings();
  const { metrics: chosen = defaultMetrics(runs), groupSeeds } = useComparison();
  const [choosing, setChoosing] = useState(false);
  const offered = CHARTABLE.filter((name) => runs.some((run) => name in run.last));
  const metrics = useStable(chosen.filter((name) => offered.includes(name)));
  const { columns, loading, error } = useRunMetrics(
    runs.map((run) => run.id),
    ['step', settings.xAxis, ...metrics],
  );
  const [first, ...others] = new Set(runs.map((run) => costOf(run.settings)));
  const cost = others.length === 0 ? first : undefined;
  const charts = useMemo(
    () => metrics.map((name) => overlayChart(name, entries, columns, settings, cost)),
    [metrics, entries, columns, settings, cost],
  );
  const hasSeeds = new Set(runs.map((run) => run.groupKey)).size < runs.length;
  return (
    <>
      <ChartToolbar>
        {hasSeeds && (
          <Checkbox
            label="Group seeds"
            checked={groupSeeds}
            onChange={(on) => useComparison.setState({ groupSeeds: on })}
          />
        )}
        <Button size="small" icon={SlidersHorizontal} onClick={() => setChoosing(true)}>
          Metrics
        </Button>
      </ChartToolbar>
      <ErrorNotice error={error} />
      {metrics.length === 0 && (
        <Notice>{offered.length > 0 ? 'Choose the metrics to chart.' : 'These runs have no steps yet.'}</Notice>
      )}
      {loading ? <Loading /> : Object.values(columns).some(Boolean) && <ChartGrid charts={charts} legends={false} />}
      {choosing && <MetricsDialog offered={offered} chosen={metrics} onClose={() => setChoosing(false)} />}
    </>
  );
}
