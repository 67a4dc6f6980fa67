import { memo, type ReactNode, useId } from 'react';
import {
  CartesianGrid,
  ComposedChart,
  Curve,
  ReferenceArea,
  ReferenceLine,
  usePlotArea,
  useXAxisScale,
  useYAxisScale,
  XAxis,
  YAxis,
} from 'recharts';
import { AXIS, AXIS_LABEL } from '../ui/axes';
import { type ChartSpec, INSET, type Series } from './chart-model';
import type { Outline, Point } from './downsample';
import type { Axis } from './units';

export interface Drawn {
  series: Series;
  outline: Outline;
  raw?: Outline;
}

const MOST_DOTS = 40;
const MOST_FOR_THICK_LINE = 200;
const MARGIN = { top: INSET.top, right: INSET.right, bottom: 0, left: 0 };

/** Draws on the chart's scales directly: a recharts `Line` a series is too slow for ten long runs. */
function Lines({ drawn }: { drawn: readonly Drawn[] }): ReactNode {
  const clip = useId();
  const area = usePlotArea();
  const xScale = useXAxisScale();
  const yScale = useYAxisScale();
  if (!area || !xScale || !yScale) return null;
  const place = (points: Point[]): Point[] => points.map(({ x, y }) => ({ x: xScale(x) ?? 0, y: yScale(y) ?? 0 }));
  return (
    <g clipPath={`url(#${clip})`} fill="none">
      <clipPath id={clip}>
        <rect x={area.x - 3} y={area.y - 3} width={area.width + 6} height={area.height + 6} />
      </clipPath>
      {drawn.map(({ series: { key, colour }, outline: { band }, raw }) => (
        <g key={key}>
          {band && (
            <Curve
              className="chart-band"
              points={place(band.high)}
              baseLine={place(band.low)}
              fill={colour}
              fillOpacity={0.14}
            />
          )}
          {raw && <Curve points={place(raw.line)} stroke={colour} strokeOpacity={0.25} />}
        </g>
      ))}
      {drawn.map(({ series: { key, label, colour, dashed }, outline }) => {
        const points = place(outline.line);
        return (
          <g key={key} className="chart-series" data-series={label}>
            <Curve
              points={points}
              stroke={colour}
              strokeDasharray={dashed && points.length <= MOST_FOR_THICK_LINE ? '5 3' : undefined}
              strokeWidth={points.length > MOST_FOR_THICK_LINE ? 1 : 1.75}
              strokeLinejoin="round"
            />
            {points.length <= MOST_DOTS &&
              points.map(({ x, y }, i) => <circle key={i} cx={x} cy={y} r={2.25} fill={colour} />)}
          </g>
        );
      })}
    </g>
  );
}

interface PlotProps {
  spec: ChartSpec;
  drawn: readonly Drawn[];
  x: Axis;
  y: Axis;
  xLabel: string;
}

export const Plot = memo(function Plot({
  spec: { unit, yLabel, mark, warning },
  drawn,
  x,
  y,
  xLabel,
}: PlotProps): ReactNode {
  const axis = ({ domain, ticks, format }: Axis) =>
    ({ ...AXIS, type: 'number', allowDataOverflow: true, interval: 0, domain, ticks, tickFormatter: format }) as const;
  const [low, high] = x.domain;
  // Where nothing was saved, the heuristic's label has the top.
  const markEnd = unit === 'saving' && y.domain[1] <= 0 ? 'Bottom' : 'Top';
  return (
    <ComposedChart responsive className="chart-plot" margin={MARGIN} accessibilityLayer={false}>
      <CartesianGrid stroke="var(--grid)" vertical={false} horizontalValues={y.ticks} />
      {/* Without a dataKey, recharts ignores the domain and counts the rows of data, of which there are none. */}
      <XAxis
        {...axis(x)}
        dataKey="x"
        height={INSET.bottom}
        label={{ ...AXIS_LABEL, value: xLabel, position: 'insideBottom' }}
      />
      <YAxis
        {...axis(y)}
        width={INSET.left}
        axisLine={false}
        label={{ ...AXIS_LABEL, value: yLabel, angle: -90, position: 'insideLeft', textAnchor: 'middle', offset: 8 }}
      />
      {warning?.x !== undefined && warning.x < high && (
        <ReferenceArea x1={Math.max(low, warning.x)} x2={high} fill="var(--warn)" fillOpacity={0.08} />
      )}
      {unit === 'saving' && (
        <ReferenceLine
          y={0}
          stroke="var(--text-muted)"
          strokeDasharray="4 3"
          label={{
            ...AXIS_LABEL,
            value: "LLVM's heuristic",
            position: y.domain[0] < 0 ? 'insideTopRight' : 'insideBottomRight',
          }}
        />
      )}
      {mark && (
        <ReferenceLine
          x={mark.x}
          stroke="var(--border-strong)"
          label={{
            ...AXIS_LABEL,
            value: mark.label,
            position: `inside${markEnd}${mark.x > (low + high) / 2 ? 'Right' : 'Left'}`,
          }}
        />
      )}
      <Lines drawn={drawn} />
    </ComposedChart>
  );
});
