/** Points in order of `x`. `step` says which step each came from; `low` and `high` bound a band about `y`. */
export interface Curve {
  x: Float64Array;
  step: Float64Array;
  y: Float64Array;
  band?: { low: Float64Array; high: Float64Array };
}

/** A range of x or y. */
export type Span = readonly [low: number, high: number];

/** Drops the steps that did not log the metric. A metric that every step has is not copied. */
export function loggedPoints(curve: Curve): Curve {
  const { x, step, y, band } = curve;
  const kept = new Uint32Array(y.length);
  let count = 0;
  for (let i = 0; i < y.length; i++) if (Number.isFinite(y[i])) kept[count++] = i;
  if (count === y.length) return curve;
  const pick = (column: Float64Array): Float64Array => new Float64Array(count).map((_, i) => column[kept[i]]);
  return { x: pick(x), step: pick(step), y: pick(y), band: band && { low: pick(band.low), high: pick(band.high) } };
}

/** An exponential moving average, divided by its total weight so that early points are not pulled towards zero. */
export function movingAverage(values: Float64Array, weight: number): Float64Array {
  const averages = new Float64Array(values.length);
  let total = 0;
  let totalWeight = 0;
  for (let i = 0; i < values.length; i++) {
    if (Number.isFinite(values[i])) {
      total = total * weight + values[i];
      totalWeight = totalWeight * weight + 1;
    }
    averages[i] = total / totalWeight;
  }
  return averages;
}

export function smoothed(curve: Curve, weight: number): Curve {
  if (weight === 0) return curve;
  const { y, band } = curve;
  return {
    ...curve,
    y: movingAverage(y, weight),
    band: band && { low: movingAverage(band.low, weight), high: movingAverage(band.high, weight) },
  };
}

/**
 * The mean of several runs' curves, in a band from the lowest to the highest. It has the points of the curve that reaches
 * furthest; the others are interpolated there, and count only between their own ends.
 */
export function meanCurve(curves: readonly Curve[]): Curve {
  const reach = (curve: Curve): number => curve.x.at(-1) ?? -Infinity;
  const { x, step } = curves.reduce((furthest, curve) => (reach(curve) > reach(furthest) ? curve : furthest));
  const y = new Float64Array(x.length);
  const counts = new Uint32Array(x.length);
  const low = new Float64Array(x.length).fill(Infinity);
  const high = new Float64Array(x.length).fill(-Infinity);
  for (const { x: xs, y: ys } of curves) {
    let next = 0;
    for (let i = 0; i < x.length; i++) {
      // Several steps share an x when they needed no compile: pair those off in order.
      if (i > 0 && x[i] === x[i - 1] && xs[next + 1] === x[i]) next++;
      while (xs[next] < x[i]) next++;
      if (next === xs.length) break;
      const exact = xs[next] === x[i];
      if (!exact && next === 0) continue;
      const value = exact ? ys[next] : ys[next] - ((ys[next] - ys[next - 1]) * (xs[next] - x[i])) / (xs[next] - xs[next - 1]);
      y[i] += (value - y[i]) / ++counts[i];
      if (value < low[i]) low[i] = value;
      if (value > high[i]) high[i] = value;
    }
  }
  return { x, step, y, band: { low, high } };
}

/** The index of the first value that is `target` or more; the length when there is none. */
export function firstFrom(sorted: Float64Array, target: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < target) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** -1 for no values. */
export function nearestIndex(sorted: Float64Array, target: number): number {
  const after = firstFrom(sorted, target);
  return after === sorted.length || (after > 0 && target - sorted[after - 1] < sorted[after] - target) ? after - 1 : after;
}
