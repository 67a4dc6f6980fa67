import { METRICS, type MetricName } from '../../shared/metrics';
import { TUNED_ON_PROGRAMS } from '../../shared/program-sizes';
import type { MetricColumns } from '../../shared/run-summary';
import type { ChartSpec, Series } from '../charts/chart-model';
import { frameOf } from '../charts/metric-charts';
import { curveOf } from '../charts/run-curve';
import { X_AXES, type XAxisName } from '../charts/units';

const SINGLE_METRICS: MetricName[] = ['decisions', 'moves', 'compiles_per_second', 'memory_mb'];
export const SEARCH_METRICS: MetricName[] = [...X_AXES, 'programs_text', 'programs_baseline', ...SINGLE_METRICS];

/** The size comes first. `subject` names the programs. */
export function searchCharts(columns: MetricColumns, xAxis: XAxisName, subject: string): ChartSpec[] {
  const series = (name: MetricName, label: string, colour = 'var(--series-1)'): Series => ({
    key: name,
    label,
    colour,
    curve: curveOf(columns, xAxis, name),
  });
  return [
    {
      ...frameOf('programs_text'),
      title: `Size of ${subject}`,
      help: `The text of the real link with the best plan so far. It is ${TUNED_ON_PROGRAMS}.`,
      series: [
        series('programs_text', `Tuned on ${subject}`, 'var(--series-3)'),
        { ...series('programs_baseline', 'Plain build'), dashed: true },
      ],
    },
    ...SINGLE_METRICS.map((name) => ({ ...frameOf(name), series: [series(name, METRICS[name].title)] })),
  ].filter(({ series: [{ curve }] }) => curve.y.length > 0);
}
