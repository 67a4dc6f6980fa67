import type { ModuleKey } from '../../shared/inspection';
import type { Curve } from './curve';
import type { Unit } from './units';

export interface Series {
  key: string;
  label: string;
  colour: string;
  curve: Curve;
  /** The curve before smoothing, drawn faintly behind it. */
  raw?: Curve;
  /** What the curve's band spans. */
  bandLabel?: string;
  dashed?: boolean;
  /** The run whose modules a click opens. A mean of several runs has none. */
  runId?: string;
  /** The one module that a click opens instead. */
  module?: ModuleKey;
}

export interface ChartSpec {
  title: string;
  help: string;
  unit: Unit;
  yLabel: string;
  series: readonly Series[];
  /** The y axis reaches zero even where the values do not. */
  fromZero?: boolean;
  /** A labelled upright line. */
  mark?: { x: number; label: string };
  /** The chart is shaded from `x` on. */
  warning?: { x?: number; text: string };
}

/** The pixels between the chart's edges and its plot, which the axes and the cursor's layer share. */
export const INSET = { top: 10, right: 16, bottom: 36, left: 58 };
