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
 * The mean of several runs' curves, in a band from the lowest to the highest. It has only the steps that every one of
 * them logged, each at the mean of their x.
 */
export function meanCurve(curves: readonly Curve[]): Curve {
  const { step } = curves[0];
  const [x, y] = [new Float64Array(step.length), new Float64Array(step.length)];
  const low = new Float64Array(step.length).fill(Infinity);
  const high = new Float64Array(step.length).fill(-Infinity);
  curves.forEach((curve, before) => {
    let at = 0;
    for (let i = 0; i < step.length; i++) {
      while (curve.step[at] < step[i]) at++;
      const value = curve.step[at] === step[i] ? curve.y[at] : NaN;
      x[i] += (curve.x[at] - x[i]) / (before + 1);
      y[i] += (value - y[i]) / (before + 1);
      if (value < low[i]) low[i] = value;
      if (value > high[i]) high[i] = value;
    }
  });
  return loggedPoints({ x, step, y, band: { low, high } });
}
