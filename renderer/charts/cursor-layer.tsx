import { least } from 'd3-array';
import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from 'react';
import { METRICS } from '../../shared/metrics';
import { navigate } from '../app/navigation';
import { type ChartSpec, INSET, type Series } from './chart-model';
import { resetZoom, useLinkedView, zoomTo } from './chart-view';
import type { Span } from './curve';
import { nextX, ownStep, type Reading, readingsAt, snap } from './readings';
import { Readout } from './readout';
import { formatValue, formatX, type XAxisName } from './units';

interface CursorLayerProps {
  spec: ChartSpec;
  /** Those of the chart's series that are not hidden. */
  series: readonly Series[];
  xAxis: XAxisName;
  xDomain: Span;
  yDomain: Span;
  extent: Span;
}

/** A drag over less of the plot's width than this is a click. */
const LEAST_DRAG = 0.015;

const shareOf = (value: number, [low, high]: Span): number => (value - low) / (high - low);
const valueAt = (share: number, [low, high]: Span): number => low + share * (high - low);
const percent = (share: number): string => `${share * 100}%`;

function setCursor(cursor: number | undefined): void {
  useLinkedView.setState({ cursor });
}

function openModules(reading: Reading | undefined): void {
  const { runId, module } = reading?.series ?? {};
  if (runId)
    navigate({ screen: 'run', runId, tab: 'modules', step: reading?.step, module }, { replace: module !== undefined });
}

/** Lies over the plot and takes the pointer and the keys, so that moving the cursor redraws no curve. */
export function CursorLayer({ spec, series, xAxis, xDomain, yDomain, extent }: CursorLayerProps): ReactNode {
  const [low, high] = xDomain;
  const cursor = useLinkedView(({ cursor: x }) => (x !== undefined && x >= low && x <= high ? x : undefined));
  const [engaged, setEngaged] = useState(false);
  const [pickedKey, setPickedKey] = useState<string>();
  const [drag, setDrag] = useState<Span>();
  const readings = cursor === undefined ? [] : readingsAt(series, cursor);
  const picked =
    readings.find(({ series: { key } }) => key === pickedKey) ??
    readings.find(({ x }) => x === cursor) ??
    readings.at(0);
  const dragged =
    drag && Math.abs(drag[1] - drag[0]) >= LEAST_DRAG ? [Math.min(...drag), Math.max(...drag)] : undefined;

  function follow(event: PointerEvent<HTMLElement>): { across: number; nearest?: Reading } {
    const box = event.currentTarget.getBoundingClientRect();
    const across = Math.max(0, Math.min(1, shareOf(event.clientX, [box.left, box.right])));
    const y = valueAt(shareOf(event.clientY, [box.bottom, box.top]), yDomain);
    const x = snap(series, valueAt(across, xDomain), xDomain);
    const around = x === undefined ? [] : readingsAt(series, x);
    // A series that was not logged at this step would open another one.
    const here = around.filter((reading) => reading.x === x || reading.series.runId !== around[0].series.runId);
    const nearest = least(here, (reading) => Math.abs(reading.y - y));
    setCursor(x);
    setEngaged(true);
    setPickedKey(nearest?.series.key);
    return { across, nearest };
  }

  function moveTo(x: number | undefined): void {
    if (x === undefined) return;
    const beyond = Math.min(0, x - low) + Math.max(0, x - high);
    if (beyond !== 0) zoomTo([low + beyond, high + beyond], extent);
    setCursor(x);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const from = cursor ?? high;
    const jump = (x: number): void => moveTo(snap(series, x, extent));
    const zoom = (factor: number): void =>
      zoomTo([from + (low - from) * factor, from + (high - from) * factor], extent);
    const pick = (offset: number): void =>
      setPickedKey(picked && readings.at((readings.indexOf(picked) + offset) % readings.length)?.series.key);
    const actions: Partial<Record<string, () => void>> = {
      ArrowLeft: () => moveTo(nextX(series, from, -1)),
      ArrowRight: () => moveTo(nextX(series, from, 1)),
      PageUp: () => jump(from + (high - low) / 10),
      PageDown: () => jump(from - (high - low) / 10),
      Home: () => jump(extent[0]),
      End: () => jump(extent[1]),
      ArrowUp: () => pick(-1),
      ArrowDown: () => pick(1),
      '+': () => zoom(0.5),
      '=': () => zoom(0.5),
      '-': () => zoom(2),
      Escape: resetZoom,
      Enter: () => openModules(picked),
    };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    setEngaged(true);
    action();
  }

  function leave(): void {
    setEngaged(false);
    setCursor(undefined);
  }

  const heading = `${METRICS[xAxis].title} ${formatX(xAxis, cursor ?? high)}`;
  const spoken = picked
    ? `${heading}, ${picked.series.label} ${formatValue(spec.unit, picked.y)} ${ownStep(picked, cursor ?? high) ?? ''}`.trim()
    : heading;
  return (
    <div
      className="chart-cursor-layer"
      style={INSET}
      role="slider"
      tabIndex={0}
      aria-label={`${spec.title} cursor`}
      aria-valuemin={low}
      aria-valuemax={high}
      aria-valuenow={cursor ?? high}
      aria-valuetext={spoken}
      onKeyDown={onKeyDown}
      onBlur={leave}
      onPointerLeave={leave}
      onPointerCancel={() => setDrag(undefined)}
      onFocus={() => {
        setEngaged(true);
        setCursor(useLinkedView.getState().cursor ?? snap(series, high, xDomain));
      }}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        const { across } = follow(event);
        setDrag([across, across]);
      }}
      onPointerMove={(event) => {
        const { across } = follow(event);
        if (drag) setDrag([drag[0], across]);
      }}
      onPointerUp={(event) => {
        if (!drag) return;
        const { across, nearest } = follow(event);
        const [from, to] = [drag[0], across].sort((a, b) => a - b);
        if (to - from >= LEAST_DRAG) zoomTo([valueAt(from, xDomain), valueAt(to, xDomain)], extent);
        else openModules(nearest);
        setDrag(undefined);
      }}
    >
      {dragged && <div className="chart-brush" style={{ left: percent(dragged[0]), right: percent(1 - dragged[1]) }} />}
      {cursor !== undefined && <div className="chart-cursor" style={{ left: percent(shareOf(cursor, xDomain)) }} />}
      {readings
        .filter(({ x }) => x >= low && x <= high)
        .map(({ series: { key, colour }, x, y }) => (
          <div
            key={key}
            className="chart-dot"
            style={{ left: percent(shareOf(x, xDomain)), bottom: percent(shareOf(y, yDomain)), background: colour }}
          />
        ))}
      {engaged && !dragged && cursor !== undefined && (
        <Readout
          heading={heading}
          cursor={cursor}
          unit={spec.unit}
          readings={readings}
          picked={picked}
          across={shareOf(cursor, xDomain)}
        />
      )}
    </div>
  );
}
