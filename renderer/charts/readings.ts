import { bisectCenter, bisectLeft, bisectRight, least, max, min } from 'd3-array';
import { formatCount } from '../ui/format';
import type { Series } from './chart-model';
import type { Span } from './curve';

/** A series' point by the cursor. */
export interface Reading {
  series: Series;
  index: number;
  x: number;
  y: number;
  step: number;
}

export function readingAt(series: Series, index: number): Reading {
  const { x, y, step } = series.curve;
  return { series, index, x: x[index], y: y[index], step: step[index] };
}

/** Each series' nearest point. A series that begins after the cursor, or ends before it, has none. */
export function readingsAt(series: readonly Series[], cursor: number): Reading[] {
  return series
    .filter(({ curve: { x } }) => x[0] <= cursor && cursor <= x[x.length - 1])
    .map((one) => readingAt(one, bisectCenter(one.curve.x, cursor)));
}

/** Names a reading's step, unless the cursor already does. */
export function ownStep({ x, step }: Reading, cursor: number): string | undefined {
  return x === cursor && step === cursor ? undefined : `at step ${formatCount(step)}`;
}

/** The x of the point nearest to `target`, of any series, within `span`. */
export function snap(series: readonly Series[], target: number, [low, high]: Span): number | undefined {
  const candidates = series.flatMap(({ curve: { x } }) => {
    const after = bisectLeft(x, target);
    return [x[after - 1], x[after]];
  });
  const inSight = candidates.filter((x) => x >= low && x <= high);
  return least(inSight, (x) => Math.abs(x - target));
}

/** The x of the first point past `from` in a direction, of any series. */
export function nextX(series: readonly Series[], from: number, direction: 1 | -1): number | undefined {
  const beyond = series.map(({ curve: { x } }) => x[direction === 1 ? bisectRight(x, from) : bisectLeft(x, from) - 1]);
  return direction === 1 ? min(beyond) : max(beyond);
}
