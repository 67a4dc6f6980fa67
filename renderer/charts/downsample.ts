import { bisectLeft, bisectRight, pairs, range, sort } from 'd3-array';
import type { Curve, Span } from './curve';

export interface Point {
  x: number;
  y: number;
}

/** What is drawn of a curve. */
export interface Outline {
  line: Point[];
  band?: { low: Point[]; high: Point[] };
}

/** Index ranges that cut the points within `span` into `buckets` of equal width. */
function bucketsOf(x: Float64Array, [low, high]: Span, buckets: number): Span[] {
  // One point beyond each end lets the line run to the chart's edge.
  const first = Math.max(0, bisectLeft(x, low) - 1);
  const end = Math.min(x.length, bisectRight(x, high) + 1);
  if (end - first <= buckets) return pairs(range(first, end + 1));
  const cuts = range(1, buckets).map((i) => bisectLeft(x, low + ((high - low) * i) / buckets));
  return pairs(sort(new Set([first, first + 1, ...cuts, end - 1, end])));
}

/** The indices of the lowest and the highest value. */
function extremes(values: Float64Array, [from, to]: Span): Span {
  let lowest = from;
  let highest = from;
  for (let i = from + 1; i < to; i++) {
    if (values[i] < values[lowest]) lowest = i;
    else if (values[i] > values[highest]) highest = i;
  }
  return [lowest, highest];
}

/** Keeps the ends, and the lowest and highest point of each bucket, so that no spike is lost. */
export function downsample({ x, y, band }: Curve, span: Span, buckets: number): Outline {
  const ranges = bucketsOf(x, span, buckets);
  const line = ranges.flatMap((bucket) => {
    const [a, b] = extremes(y, bucket);
    return (a === b ? [a] : [Math.min(a, b), Math.max(a, b)]).map((i) => ({ x: x[i], y: y[i] }));
  });
  const edge = (values: Float64Array, side: 0 | 1): Point[] =>
    ranges.map((bucket) => ({ x: (x[bucket[0]] + x[bucket[1] - 1]) / 2, y: values[extremes(values, bucket)[side]] }));
  return { line, band: band && { low: edge(band.low, 0), high: edge(band.high, 1) } };
}
