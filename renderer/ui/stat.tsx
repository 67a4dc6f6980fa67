import type { ReactNode } from 'react';
import { classes } from './classes';
import { Hint } from './hint';

export function Stats({ children }: { children: ReactNode }): ReactNode {
  return <dl className="stats">{children}</dl>;
}

interface StatProps {
  label: string;
  value: ReactNode;
  detail?: ReactNode;
  help?: string;
  tone?: 'good' | 'bad';
}

/** One figure in a row of `Stats`. */
export function Stat({ label, value, detail, help, tone }: StatProps): ReactNode {
  return (
    <div className="stat">
      <dt>
        <span>{label}</span>
        {help && <Hint text={help} />}
      </dt>
      <dd className={classes('stat-value', tone)}>{value}</dd>
      {detail && <dd className="muted small">{detail}</dd>}
    </div>
  );
}
