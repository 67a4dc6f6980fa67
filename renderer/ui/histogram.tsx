import { bisectLeft } from 'd3-array';
import { type ReactNode, useMemo } from 'react';
import { Bar, BarChart, CartesianGrid, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { AXIS, AXIS_LABEL } from './axes';
import { binningOf } from './bins';
import { formatCount } from './format';

interface HistogramProps {
  values: readonly number[];
  /** What the values are, with their unit. It labels the x axis. */
  label: string;

  format: (value: number) => string;
  log?: boolean;
  /** Red below zero, grey at it and green above, about a line for LLVM's heuristic. */
  signed?: boolean;
  /** Those of the values that are selected. The rest are drawn pale. */
  highlighted?: readonly number[];
  height?: number;
  onPick?: (low: number, high: number) => void;
}

export function Histogram(props: HistogramProps): ReactNode {
  const { values, label, format, log, signed, highlighted, height = 170, onPick } = props;
  const binning = useMemo(() => binningOf(values, { log, withZero: signed }), [values, log, signed]);
  const { edges } = binning;
  const bins = useMemo(() => {
    const lit = highlighted && binning.count(highlighted);
    const zeros = binning.count(signed ? (highlighted ?? values).filter((value) => value === 0) : []);
    return binning.count(values).map((count, index) => {
      const shown = lit?.[index] ?? count;
      const losing = signed && binning.edges[index] < 0;
      const level = zeros[index];
      const [above, below] = losing ? [0, shown] : [shown - level, 0];
      return { middle: index + 0.5, count, shown, level, above, below, rest: count - shown };
    });
  }, [binning, values, highlighted, signed]);
  const zero = edges[0] < 0 ? bisectLeft(edges, 0) : 0;
  const stride = bins.length > 25 ? 10 : 5;
  const ticks = edges.map((_, index) => index).filter((index) => bins.length < 8 || (index - zero) % stride === 0);
  const bar = { stackId: 'count', isAnimationActive: false };
  return (
    <BarChart
      responsive
      data={bins}
      style={{ height, flex: 'none', cursor: onPick && 'pointer' }}
      barSize={`${88 / bins.length}%`}
      margin={{ top: 8, right: 20, bottom: 0, left: 0 }}
      aria-label={`Histogram: ${label}`}
      onClick={({ activeIndex }) =>
        activeIndex != null && onPick?.(edges[Number(activeIndex)], edges[Number(activeIndex) + 1])
      }
    >
      <CartesianGrid vertical={false} stroke="var(--grid)" />
      <XAxis
        {...AXIS}
        dataKey="middle"
        type="number"
        domain={[0, bins.length]}
        allowDataOverflow
        ticks={ticks}
        interval={0}
        height={38}
        tickFormatter={(index: number) => format(edges[index])}
        label={{ ...AXIS_LABEL, value: label, position: 'insideBottom' }}
      />
      <YAxis
        {...AXIS}
        axisLine={false}
        allowDecimals={false}
        width={56}
        tickFormatter={formatCount}
        label={{ ...AXIS_LABEL, value: 'Modules', angle: -90, position: 'insideLeft', textAnchor: 'middle' }}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ fill: 'var(--hover)' }}
        content={({ label: middle }) => {
          const index = Math.floor(Number(middle));
          return (
            bins[index] && (
              <div className="chart-tooltip">
                <div className="muted">
                  {format(edges[index])} to {format(edges[index + 1])}
                </div>
                Modules: {highlighted && `${formatCount(bins[index].shown)} selected of `}
                {formatCount(bins[index].count)}
                {bins[index].level > 0 && `, ${formatCount(bins[index].level)} unchanged`}
              </div>
            )
          );
        }}
      />
      <Bar {...bar} dataKey="above" fill={signed ? 'var(--series-3)' : 'var(--series-1)'} />
      {signed && <Bar {...bar} dataKey="below" fill="var(--series-8)" />}
      {signed && <Bar {...bar} dataKey="level" fill="var(--series-10)" />}
      {highlighted && <Bar {...bar} dataKey="rest" fill="var(--border-strong)" />}
      {signed && <ReferenceLine x={zero} stroke="var(--text-muted)" strokeDasharray="4 3" />}
    </BarChart>
  );
}
