import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import type { AssemblyRow } from '../../shared/inspection';
import { Checkbox } from '../ui/choices';
import { classes } from '../ui/classes';
import { plural } from '../ui/format';
import { folded } from './folding';
import { shortName } from './short-name';

const LINE_HEIGHT = 18;

function Line({ text, mark }: { text?: string; mark?: '−' | '+' }): ReactNode {
  if (text === undefined) return <div role="cell" className="assembly-gap" />;
  // What follows the mnemonic is shortened only where it holds a C++ name, since addressing modes have brackets too.
  const shown = text.includes('::') ? text.replace(/(?<=^\s*\S+\s+)\S.*|^\S.*/, shortName) : text;
  return (
    <div
      role="cell"
      className={classes(mark === '−' && 'assembly-removed', mark === '+' && 'assembly-added')}
      title={text.trim()}
    >
      <span className="muted">{mark ?? ' '}</span>
      {shown}
    </div>
  );
}

/** What to call two compiles. */
export type Sides = Record<'before' | 'after', string>;

export function AssemblyView({ rows, before, after }: Sides & { rows: readonly AssemblyRow[] }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const shown = useMemo(() => (showsAll ? rows : folded(rows)), [rows, showsAll]);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: shown.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 20,
  });
  return (
    <div className="assembly">
      <div className="assembly-row assembly-head">
        <strong>{before}</strong>
        <div className="row">
          <strong className="spacer">{after}</strong>
          <Checkbox label="Every line" checked={showsAll} onChange={setShowsAll} />
        </div>
      </div>
      <div
        ref={scroller}
        className="assembly-lines mono"
        role="table"
        aria-label="Assembly"
        aria-rowcount={shown.length}
        tabIndex={0}
      >
        <div style={{ height: shown.length * LINE_HEIGHT }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => {
            const row = shown[index];
            return (
              <div key={index} className="assembly-row" role="row" aria-rowindex={index + 1} style={{ top: start }}>
                {typeof row === 'number' ? (
                  <div role="cell" className="assembly-fold muted">
                    {plural(row, 'equal line')}
                  </div>
                ) : (
                  <>
                    <Line text={row.before} mark={row.changed ? '−' : undefined} />
                    <Line text={row.after} mark={row.changed ? '+' : undefined} />
                  </>
                )}
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
