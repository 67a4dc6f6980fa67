import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type Curve, loggedPoints, meanCurve, movingAverage, smoothed } from '../../../renderer/charts/curve';
import { downsample } from '../../../renderer/charts/downsample';
import { collapseOf } from '../../../renderer/charts/metric-charts';
import { nextX, ownStep, readingsAt, snap } from '../../../renderer/charts/readings';

function curve(y: ArrayLike<number>, x: ArrayLike<number> = Array.from(y, (_, step) => step)): Curve {
  return { x: Float64Array.from(x), y: Float64Array.from(y), step: Float64Array.from(y, (_, step) => step) };
}

describe('the moving average', () => {
  it('weighs the past geometrically', () => {
    expect([...movingAverage(Float64Array.of(4, 1, 8), 0.5)]).toEqual([4, (2 + 1) / 1.5, (1 + 0.5 + 8) / 1.75]);
  });

  it('leaves a constant as it is from the first point, where a biased one would start near zero', () => {
    for (const value of movingAverage(new Float64Array(50).fill(7), 0.999)) expect(value).toBeCloseTo(7, 10);
  });

  it('skips the steps that did not log the metric', () => {
    const { x, y } = smoothed(loggedPoints(curve([4, NaN, NaN, 1])), 0.5);
    expect([[...x], [...y]]).toEqual([
      [0, 3],
      [4, 2],
    ]);
  });
});

describe('downsampling', () => {
  it('keeps a spike of one step in 100,000, up or down', () => {
    const y = new Float64Array(100_000);
    y[31_337] = 9;
    y[31_338] = -5;
    const { line } = downsample(curve(y), [0, 99_999], 250);
    expect(line.length).toBeLessThanOrEqual(504);
    expect(line).toEqual(
      expect.arrayContaining([
        { x: 31_337, y: 9 },
        { x: 31_338, y: -5 },
      ]),
    );
  });

  it('gives real points in order, with both ends and the extremes of what is in sight', () => {
    const points = fc.array(fc.tuple(fc.nat(5), fc.integer({ min: -99, max: 99 })), {
      minLength: 1,
      maxLength: 300,
      size: 'max',
    });
    fc.assert(
      fc.property(points, fc.nat(300), fc.integer({ min: 1, max: 600 }), (steps, low, width) => {
        let reached = 0;
        const all = steps.map(([gap, y]) => ({ x: (reached += gap), y }));
        const whole = curve(
          all.map(({ y }) => y),
          all.map(({ x }) => x),
        );
        const { line } = downsample(whole, [low, low + width], 8);
        const inSight = all.filter(({ x }) => x >= low && x <= low + width).map(({ y }) => y);
        expect(line.length).toBeLessThanOrEqual(20);
        expect(all).toEqual(expect.arrayContaining(line));
        expect(line.map(({ x }) => x)).toEqual(line.map(({ x }) => x).sort((a, b) => a - b));
        if (inSight.length > 0)
          expect(line.map(({ y }) => y)).toEqual(expect.arrayContaining([Math.min(...inSight), Math.max(...inSight)]));
        const full = downsample(whole, [0, reached], 8).line;
        expect([full[0], full.at(-1)]).toEqual([all[0], all.at(-1)]);
      }),
      { seed: 5 },
    );
  });

  it('draws every point when zoomed in, and one more on each side', () => {
    const { line } = downsample(curve(new Float64Array(1000)), [500, 502], 250);
    expect(line.map(({ x }) => x)).toEqual([499, 500, 501, 502, 503]);
  });

  it('keeps the full reach of a band', () => {
    const band = {
      low: new Float64Array(5000).fill(-1).with(77, -8),
      high: new Float64Array(5000).fill(1).with(4000, 6),
    };
    const drawn = downsample({ ...curve(new Float64Array(5000)), band }, [0, 4999], 20).band!;
    expect([Math.min(...drawn.low.map(({ y }) => y)), Math.max(...drawn.high.map(({ y }) => y))]).toEqual([-8, 6]);
  });
});

describe('the mean of runs', () => {
  it('has a band from the lowest to the highest, and ends with the shortest run', () => {
    const { y, band } = meanCurve([curve([3, 6, 5]), curve([1, 2]), curve([2, 1])]);
    expect([[...y], [...band!.low], [...band!.high]]).toEqual([
      [2, 3],
      [1, 1],
      [3, 6],
    ]);
  });

  it('uses every run at every point, though their steps fall at other times', () => {
    const { x, y, band } = meanCurve([curve([10, 30], [1, 3]), curve([0, 2], [9, 61])]);
    expect([[...x], [...y], [...band!.low], [...band!.high]]).toEqual([
      [5, 32],
      [5, 16],
      [0, 2],
      [10, 30],
    ]);
  });

  it('leaves out a step that one run did not measure', () => {
    const { step, y } = meanCurve(
      [
        [1, 7, NaN, 3],
        [3, NaN, 9, 5],
      ].map((values) => loggedPoints(curve(values))),
    );
    expect([[...step], [...y]]).toEqual([
      [0, 3],
      [2, 4],
    ]);
  });

  it('keeps apart steps that share a compile count', () => {
    expect([...meanCurve([curve([1, 2, 3], [5, 5, 5]), curve([3, 4, 5], [5, 5, 5])]).y]).toEqual([2, 3, 4]);
  });
});

describe('the cursor', () => {
  const series = [curve([1, 2, 3], [0, 4, 8]), curve([7, 8], [1, 5])].map((one, index) => ({
    key: `${index}`,
    label: '',
    colour: '',
    curve: one,
  }));

  it('snaps to the nearest point of any series that is in sight', () => {
    expect([snap(series, 4.6, [0, 8]), snap(series, 4.6, [0, 4.8]), snap(series, 2.5, [2, 3])]).toEqual([
      5,
      4,
      undefined,
    ]);
  });

  it('steps from point to point', () => {
    expect([nextX(series, 4, 1), nextX(series, 4, -1), nextX(series, 8, 1), nextX(series, 0, -1)]).toEqual([
      5,
      1,
      undefined,
      undefined,
    ]);
  });

  it('gives a value from another step its own step', () => {
    const run = [curve([1, NaN, NaN, NaN, 5]), curve([1, 2, 3, 4, 5])].map((one) => ({
      ...series[0],
      curve: loggedPoints(one),
    }));
    expect(readingsAt(run, 2).map((reading) => [reading.y, ownStep(reading, 2)])).toEqual([
      [5, 'at step 4'],
      [3, undefined],
    ]);
    expect(readingsAt(series, 4).map((reading) => ownStep(reading, 4))).toEqual(['at step 1', 'at step 1']);
  });

  it('reads no value from a run that has ended', () => {
    expect([readingsAt(series, 5).map(({ y }) => y), readingsAt(series, 8).map(({ y }) => y)]).toEqual([[2, 8], [3]]);
  });
});

it('entropy has collapsed from the step after which it stayed low', () => {
  expect(collapseOf(curve([0.3, 0.001, 0.2, 0.004, 0.001], [0, 10, 20, 30, 40]))).toEqual({ x: 30, step: 3 });
  expect(collapseOf(curve([0.001, 0.2]))).toBeUndefined();
  expect(collapseOf(curve([]))).toBeUndefined();
});
