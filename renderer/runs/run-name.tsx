import type { ReactNode } from 'react';
import type { RunSummary } from '../../shared/run-summary';

/** The runs of a sweep differ only in how their names end, so that part comes first where room is short. */
export function RunName({ run: { name, sweep } }: { run: RunSummary }): ReactNode {
  const own = sweep && name.startsWith(`${sweep.name}: `) && name.slice(sweep.name.length + 2);
  return (
    <span className="run-name">
      {own || name}
      {own && <span className="muted"> · {sweep.name}</span>}
    </span>
  );
}
