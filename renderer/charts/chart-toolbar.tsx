import { ZoomOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { Radios } from '../ui/choices';
import { Hint } from '../ui/hint';
import { resetZoom, setXAxis, useChartSettings, useLinkedView } from './chart-view';

const X_OPTIONS = [
  { value: 'step', label: 'Steps' },
  { value: 'rollouts', label: 'Compiles' },
  { value: 'seconds', label: 'Time' },
] as const;

/** Closer together near 1, where long runs need them. */
const WEIGHTS = [0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999];

const KEYS =
  'Drag across a chart to zoom them all. From the keyboard: ← and → move the cursor, ↑ and ↓ choose a curve, ' +
  '+ and − zoom, Esc zooms out.';

export function ResetZoom({ otherwise }: { otherwise?: ReactNode }): ReactNode {
  const zoomed = useLinkedView((view) => view.zoom !== undefined);
  return zoomed ? (
    <Button size="small" icon={ZoomOut} onClick={resetZoom}>
      Reset zoom
    </Button>
  ) : (
    otherwise
  );
}

function Smoothing(): ReactNode {
  const smoothing = useChartSettings((settings) => settings.smoothing);
  return (
    <label className="chart-smoothing" title="The weight of the past in a debiased moving average.">
      <span className="muted">Smoothing</span>
      <input
        type="range"
        aria-label="Smoothing"
        aria-valuetext={String(smoothing)}
        max={WEIGHTS.length - 1}
        value={WEIGHTS.indexOf(smoothing)}
        onChange={(event) => useChartSettings.setState({ smoothing: WEIGHTS[event.target.valueAsNumber] })}
      />
      <span>{smoothing || 'off'}</span>
    </label>
  );
}

/** `plain` charts are never smoothed, and their steps do not open. */
export function ChartToolbar({ plain, children }: { plain?: boolean; children?: ReactNode }): ReactNode {
  const xAxis = useChartSettings((settings) => settings.xAxis);
  return (
    <div className="chart-toolbar row">
      <Radios label="X axis" options={X_OPTIONS} value={xAxis} onChange={setXAxis} />
      {!plain && <Smoothing />}
      {children}
      <span className="spacer" />
      <ResetZoom otherwise={<span className="muted">Drag to zoom{!plain && ', click a step'}</span>} />
      <Hint text={plain ? KEYS : `${KEYS} A click or Enter opens a step's modules.`} />
    </div>
  );
}
