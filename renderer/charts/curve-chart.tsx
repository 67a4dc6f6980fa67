import { extent as extentOf } from 'd3-array';
import { Download, TriangleAlert } from 'lucide-react';
import { memo, type ReactNode, useMemo, useRef, useState } from 'react';
import { METRICS } from '../../shared/metrics';
import { Badge } from '../ui/badge';
import { IconButton } from '../ui/button';
import { Hint } from '../ui/hint';
import { Menu } from '../ui/menu';
import { toastError } from '../ui/toast';
import type { ChartSpec } from './chart-model';
import { CursorLayer } from './cursor-layer';
import type { Span } from './curve';
import { downsample } from './downsample';
import { saveChart, saveCurves } from './export-chart';
import { Legend } from './legend';
import { type Drawn, Plot } from './plot';
import { type XAxisName, xAxisOver, yAxisOver } from './units';

const BUCKETS = 250;

function rangeOf(drawn: readonly Drawn[], withZero: boolean): Span {
  const points = drawn.flatMap(({ outline: { line, band }, raw }) => [line, band?.low, band?.high, raw?.line].flat());
  const [low = 0, high = 0] = extentOf(points, (point) => point?.y);
  return withZero ? [Math.min(0, low), Math.max(0, high)] : [low, high];
}

interface CurveChartProps {
  spec: ChartSpec;
  xAxis: XAxisName;
  /** The range of x in sight, and all that there is. */
  domain: Span;
  extent: Span;
  legend: boolean;
}

export const CurveChart = memo(function CurveChart({
  spec,
  xAxis,
  domain,
  extent,
  legend,
}: CurveChartProps): ReactNode {
  const { title, help, warning } = spec;
  const area = useRef<HTMLDivElement>(null);
  const [hidden, setHidden] = useState<ReadonlySet<string>>(new Set());
  const series = useMemo(() => spec.series.filter(({ key }) => !hidden.has(key)), [spec, hidden]);
  const drawn = useMemo(
    () =>
      series.map((one): Drawn => ({
        series: one,
        outline: downsample(one.curve, domain, BUCKETS),
        raw: one.raw && downsample(one.raw, domain, BUCKETS),
      })),
    [series, domain],
  );
  const x = useMemo(() => xAxisOver(xAxis, domain), [xAxis, domain]);
  const y = useMemo(() => yAxisOver(spec.unit, rangeOf(drawn, spec.fromZero ?? spec.unit === 'saving')), [spec, drawn]);

  function toggle(key: string): void {
    const next = new Set(hidden);
    if (!next.delete(key)) next.add(key);
    setHidden(next);
  }

  function save(format: 'svg' | 'png'): void {
    const plot = area.current?.querySelector<SVGSVGElement>('svg.recharts-surface');
    if (plot) saveChart({ plot, title, warning: warning?.text, series }, format).catch(toastError);
  }

  return (
    <figure className="panel chart" aria-label={title}>
      <div className="chart-header">
        <h2>{title}</h2>
        <Hint text={help} />
        <span className="spacer" />
        <Menu
          label={`Save ${title}`}
          trigger={<IconButton label={`Save ${title}`} icon={Download} size="small" />}
          items={[
            { label: 'Save as SVG', onSelect: () => save('svg') },
            { label: 'Save as PNG', onSelect: () => save('png') },
            { label: 'Save as CSV', onSelect: () => saveCurves(title, METRICS[xAxis].title, series) },
          ]}
        />
      </div>
      {legend && <Legend spec={spec} hidden={hidden} onToggle={toggle} />}
      <div className="chart-area" ref={area}>
        <Plot spec={spec} drawn={drawn} x={x} y={y} xLabel={METRICS[xAxis].title} />
        {warning && (
          <div className="chart-warning" role="status">
            <Badge tone="warning">
              <TriangleAlert />
              {warning.text}
            </Badge>
          </div>
        )}
        <CursorLayer spec={spec} series={series} xAxis={xAxis} xDomain={domain} yDomain={y.domain} extent={extent} />
      </div>
    </figure>
  );
});
