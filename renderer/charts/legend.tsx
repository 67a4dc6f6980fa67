import { Fragment, type ReactNode } from 'react';
import type { ChartSpec, Series } from './chart-model';
import { useLinkedView } from './chart-view';
import { readingsAt } from './readings';
import { Swatch } from './swatch';
import { formatValue } from './units';

interface LegendProps {
  spec: ChartSpec;
  hidden: ReadonlySet<string>;
  onToggle: (key: string) => void;
}

/** Gives each series' value exactly at the linked cursor or, with no cursor, its last. A click hides the series. */
export function Legend({ spec: { series, unit }, hidden, onToggle }: LegendProps): ReactNode {
  const cursor = useLinkedView((view) => view.cursor);
  function valueOf(one: Series): string {
    const y = cursor === undefined ? one.curve.y.at(-1) : readingsAt([one], cursor).find(({ x }) => x === cursor)?.y;
    return y === undefined ? '–' : formatValue(unit, y);
  }
  return (
    <div className="chart-legend">
      {series.map((one) => (
        <Fragment key={one.key}>
          <button type="button" aria-pressed={!hidden.has(one.key)} onClick={() => onToggle(one.key)}>
            <Swatch colour={one.colour} hollow={one.dashed} />
            <span className="muted">{one.label}</span>
            <span className="legend-value">{valueOf(one)}</span>
          </button>
          {one.bandLabel && (
            <span className="muted">
              <span className="swatch band" style={{ color: one.colour }} />
              {one.bandLabel}
            </span>
          )}
        </Fragment>
      ))}
    </div>
  );
}
