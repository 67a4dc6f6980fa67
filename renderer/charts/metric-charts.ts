import { COLLAPSED_ENTROPY, METRICS, type MetricName } from '../../shared/metrics';
import type { ChartSpec } from './chart-model';
import type { Curve } from './curve';
import type { Unit } from './units';

const Y_LABELS: Record<Unit, string> = {
  saving: 'Bytes saved',
  share: 'Share',
  count: 'Count',
  rate: 'Compiles a second',
  nats: 'Nats a decision',
  number: 'Value',
  seconds: 'Seconds',
  megabytes: 'MB',
};

/** How one metric is titled, explained and scaled. */
export function frameOf(name: MetricName): Omit<ChartSpec, 'series'> {
  const { title, help } = METRICS[name];
  const unit = /^(reward|train|validation)_/.test(name) ? 'saving' : METRICS[name].unit;
  return { title, help, unit, yLabel: Y_LABELS[unit], fromZero: name !== 'importance_ratio' };
}

/** Where the entropy fell below the limit for good, if it has. */
export function collapseOf({ x, y, step }: Curve): { x: number; step: number } | undefined {
  const start = y.findLastIndex((entropy) => entropy >= COLLAPSED_ENTROPY) + 1;
  return start < y.length ? { x: x[start], step: step[start] } : undefined;
}
