import './charts.css';
import { type ReactNode, useMemo } from 'react';
import type { ChartSpec } from './chart-model';
import { useChartSettings, useLinkedView } from './chart-view';
import type { Span } from './curve';
import { CurveChart } from './curve-chart';

/** Charts that share an x axis, a zoom and a cursor. */
export function ChartGrid({ charts, legends }: { charts: readonly ChartSpec[]; legends: boolean }): ReactNode {
  const xAxis = useChartSettings((settings) => settings.xAxis);
  const zoom = useLinkedView((view) => view.zoom);
  const end = Math.max(1, ...charts.flatMap(({ series }) => series.map(({ curve }) => curve.x.at(-1) ?? 0)));
  const extent = useMemo((): Span => [0, end], [end]);
  return (
    <div className="chart-grid">
      {charts.map((spec) => (
        <CurveChart
          key={spec.title}
          spec={spec}
          xAxis={xAxis}
          domain={zoom ?? extent}
          extent={extent}
          legend={legends}
        />
      ))}
    </div>
  );
}
