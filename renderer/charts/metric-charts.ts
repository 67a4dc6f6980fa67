import { COLLAPSED_ENTROPY, METRICS, type MetricName } from '../../shared/metrics';
import type { Cost } from '../../shared/problems/problem-info';
import { BYTES } from '../../shared/size-cost';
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
  bytes: 'Bytes of text',
};

/** How one metric is titled, explained and scaled. Runs of different problems have no `cost` in common. */
export function frameOf(name: MetricName, cost?: Cost): Omit<ChartSpec, 'series'> {
  const { title, help } = METRICS[name];
  const unit =
    /^(reward|train|validation|command|programs)_/.test(name) && METRICS[name].unit === 'share'
      ? 'saving'
      : METRICS[name].unit;
  const frame = {
    title,
    help,
    unit,
    yLabel: Y_LABELS[unit],
    fromZero: name !== 'importance_ratio' && unit !== 'bytes',
  } as const;
  if (name === 'command_reward') return { ...frame, yLabel: "Command's cost saved" };
  if (unit !== 'saving' || /_linked$|^programs_/.test(name) || cost === BYTES) return frame;
  return {
    ...frame,
    title: title.replace('objects', 'total'),
    help:
      help.replace('Bytes', 'Cost').replace('bytes', 'cost').replace('object files', 'modules') +
      (cost ? ` ${cost.figures[0].help}` : ''),
    yLabel: cost?.saved ?? 'Cost saved',
  };
}

/** Where the entropy fell below the limit for good, if it has. */
export function collapseOf({ x, y, step }: Curve): { x: number; step: number } | undefined {
  const start = y.findLastIndex((entropy) => entropy >= COLLAPSED_ENTROPY) + 1;
  return start < y.length ? { x: x[start], step: step[start] } : undefined;
}
