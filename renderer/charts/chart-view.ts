import { useEffect } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Span } from './curve';
import type { XAxisName } from './units';

export interface ChartSettings {
  xAxis: XAxisName;
  /** The weight of the moving average's past: 0 is none. */
  smoothing: number;
}

export const useChartSettings = create(
  persist<ChartSettings>(() => ({ xAxis: 'step', smoothing: 0 }), {
    name: 'whittle-charts',
    version: 2,
    migrate: (stored) => {
      const { xAxis, smoothing } = stored as { xAxis: XAxisName | 'compiles'; smoothing: number };
      return { xAxis: xAxis === 'compiles' ? 'rollouts' : xAxis, smoothing };
    },
  }),
);

/** What all the charts in sight share. */
export const useLinkedView = create<{ zoom?: Span; cursor?: number }>(() => ({}));

export function resetZoom(): void {
  useLinkedView.setState({ zoom: undefined });
}

/** Zooms every chart to `span`, kept within `extent`. */
export function zoomTo([low, high]: Span, extent: Span): void {
  // Ticks are whole steps, compiles or seconds, so a narrower view would have none.
  const width = Math.max(high - low, 1);
  if (width >= extent[1] - extent[0]) return resetZoom();
  const from = Math.max(extent[0], Math.min(low, extent[1] - width));
  useLinkedView.setState({ zoom: [from, from + width] });
}

export function setXAxis(xAxis: XAxisName): void {
  useLinkedView.setState({ zoom: undefined, cursor: undefined });
  useChartSettings.setState({ xAxis });
}

/** Forgets the zoom when the screen that calls this closes. */
export function useOwnZoom(): void {
  useEffect(() => () => useLinkedView.setState({ zoom: undefined, cursor: undefined }), []);
}
