import type { METRICS, MetricName } from '../../shared/metrics';
import { multiplesWithin, roundStep } from '../ui/axes';
import { formatCount, formatDuration, formatNumber, formatPercent, formatReward } from '../ui/format';
import type { Span } from './curve';

/** `saving` is a share that is measured against LLVM's heuristic. */
export type Unit = (typeof METRICS)[MetricName]['unit'] | 'saving';

export const X_AXES = ['step', 'rollouts', 'seconds'] as const;
export type XAxisName = (typeof X_AXES)[number];

export interface Axis {
  domain: Span;
  ticks: number[];
  format: (value: number) => string;
}

export function formatValue(unit: Unit, value: number): string {
  if (unit === 'saving') return formatReward(value);
  return unit === 'share' ? formatPercent(value) : formatNumber(value);
}

export function formatX(axis: XAxisName, value: number): string {
  return axis === 'seconds' ? formatDuration(value) : formatCount(value);
}

const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const X_PARTS = 6;

export function xAxisOver(name: XAxisName, domain: Span): Axis {
  const width = domain[1] - domain[0];
  const step =
    name === 'seconds'
      ? (CLOCK_STEPS.find((seconds) => width / seconds <= X_PARTS) ?? 3600 * roundStep(width / 3600, X_PARTS))
      : Math.max(1, roundStep(width, X_PARTS + 1));
  const compact = name !== 'seconds' && step >= 10_000;
  const format = (value: number): string =>
    compact && value > 0 ? `${formatCount(value / 1000)}k` : formatX(name, value).replace(/ 00[sm]$/, '');
  return { domain, ticks: multiplesWithin(...domain, step), format };
}

/** A size in full would run into the axis's label. */
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 6 });

/** A figure shows two decimals of a percent. */
const FINEST_SHARE = 0.0001;

/** Widens the values' range to round ticks. */
export function yAxisOver(unit: Unit, [low, high]: Span): Axis {
  const percent = unit === 'saving' || unit === 'share';
  const flatWidth = Math.abs(high) || (percent ? 0.01 : 1);
  const step = Math.max(
    roundStep(high - low > flatWidth * 1e-6 ? high - low : flatWidth, 5),
    unit === 'count' || unit === 'bytes' ? 1 : percent ? FINEST_SHARE : 0,
  );
  const bottom = Math.floor(low / step + 1e-9) * step;
  const domain = [bottom, Math.max(Math.ceil(high / step - 1e-9) * step, bottom + step)] as const;
  const decimals = Math.max(0, -Math.floor(Math.log10(step * (percent ? 100 : 1)) + 1e-9));
  const whole = unit === 'bytes' && domain[1] >= 10_000 ? COMPACT.format : formatCount;
  const plain = (value: number): string => (decimals === 0 ? whole(value) : value.toFixed(decimals).replace('-', '−'));
  return {
    domain,
    ticks: multiplesWithin(...domain, step),
    format: percent ? (value) => formatPercent(value, decimals) : plain,
  };
}
