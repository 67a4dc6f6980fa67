import type { ReactNode } from 'react';
import { formatReward } from './format';

/** A share saved over LLVM's heuristic: green when the code shrank, red when it grew. */
export function Reward({ value }: { value: number | undefined }): ReactNode {
  if (value === undefined) return <span className="muted">–</span>;
  const text = formatReward(value);
  if (text === formatReward(0)) return <span className="muted">{text}</span>;
  return <span className={value > 0 ? 'good' : 'bad'}>{text}</span>;
}

/** Follows a figure that lacks modules. */
export function GapMark({ gaps }: { gaps: string | undefined }): ReactNode {
  return (
    gaps && (
      <span className="bad" role="img" title={gaps} aria-label={gaps}>
        ‡
      </span>
    )
  );
}
