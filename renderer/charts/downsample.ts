import { type Curve, firstFrom, type Span } from './curve';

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
  const first = Math.max(0, firstFrom(x, low) - 1);
  const end = Math.min(x.length, firstFrom(x, high + Math.abs(high) * Number.EPSILON + Number.MIN_VALUE) + 1);
  const few = end - first <= buckets;
  const cuts = few
    ? Array.from({ length: end - first + 1 }, (_, i) => first + i)
    : [
        first,
        first + 1,
        ...Array.from({ length: buckets - 1 }, (_, i) => firstFrom(x, low + ((high - low) * (i + 1)) / buckets)),
        end - 1,
        end,
      ];
  const ordered = [...new Set(cuts)].sort((a, b) => a - b);
  return ordered.slice(1).map((to, i) => [ordered[i], to]);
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
  const line = ranges.flatMap((range) => {
    const [a, b] = extremes(y, range);
    return (a === b ? [a] : [Math.min(a, b), Math.max(a, b)]).map((i) => ({ x: x[i], y: y[i] }));
  });
  const edge = (values: Float64Array, side: 0 | 1): Point[] =>
    ranges.map((range) => ({ x: (x[range[0]] + x[range[1] - 1]) / 2, y: values[extremes(values, range)[side]] }));
  return { line, band: band && { low: edge(band.low, 0), high: edge(band.high, 1) } };
}
