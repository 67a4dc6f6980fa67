import type { ReactNode } from 'react';
import { classes } from '../ui/classes';
import { ownStep, type Reading } from './readings';
import { Swatch } from './swatch';
import { formatValue, type Unit } from './units';

interface ReadoutProps {
  heading: string;
  cursor: number;
  unit: Unit;
  readings: readonly Reading[];
  /** The reading that a click opens. */
  picked?: Reading;
  /** The cursor's place across the plot, from 0 to 1. */
  across: number;
}

export function Readout({ heading, cursor, unit, readings, picked, across }: ReadoutProps): ReactNode {
  const side = across > 0.5 ? { right: `${(1 - across) * 100}%` } : { left: `${across * 100}%` };
  return (
    <div className="chart-tooltip chart-readout" style={side}>
      <strong>{heading}</strong>
      {readings.map((reading) => {
        const { series, index, y } = reading;
        const { key, label, colour, dashed } = series;
        const { band } = series.curve;
        const spread = band && `${formatValue(unit, band.low[index])} to ${formatValue(unit, band.high[index])}`;
        const detail = [spread, ownStep(reading, cursor)].filter(Boolean).join(' ');
        return (
          <div key={key} className={classes('readout-row', reading === picked && 'picked')}>
            <Swatch colour={colour} hollow={dashed} />
            <span className="truncate">{label}</span>
            <span>{formatValue(unit, y)}</span>
            {detail && <span className="readout-detail">{detail}</span>}
          </div>
        );
      })}
      {picked?.series.runId && <span className="muted">Click or Enter: modules at step {picked.step}</span>}
    </div>
  );
}
