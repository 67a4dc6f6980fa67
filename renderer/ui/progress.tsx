import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Progress } from '../../shared/call';
import { Button } from './button';
import { formatCount, formatDuration } from './format';

/** `share` runs from 0 to 1; without it the bar shows only that work goes on. */
export function ProgressBar({ label, share }: { label: string; share?: number }): ReactNode {
  const percent = share === undefined ? undefined : Math.round(100 * Math.min(1, share));
  return (
    <div className="progress-bar" role="progressbar" aria-label={label} aria-valuenow={percent}>
      {percent === undefined ? <div className="unknown" /> : <div style={{ width: `${percent}%` }} />}
    </div>
  );
}

/** Extrapolates the pace of the current activity, once it has run for a second. */
function useSecondsLeft({ activity, done, total }: Progress): number | undefined {
  const start = useRef<Progress & { time: number }>(undefined);
  const [secondsLeft, setSecondsLeft] = useState<number>();
  useEffect(() => {
    const time = performance.now() / 1000;
    if (start.current?.total !== total || done < start.current.done) start.current = { activity, done, total, time };
    const elapsed = time - start.current.time;
    const gained = done - start.current.done;
    setSecondsLeft(elapsed > 1 && gained > 0 ? ((total - done) * elapsed) / gained : undefined);
  }, [activity, done, total]);
  return secondsLeft;
}

const STARTING: Progress = { activity: 'Starting', done: 0, total: 0 };

export function TaskProgress({
  progress = STARTING,
  onCancel,
}: {
  progress?: Progress;
  onCancel?: () => void;
}): ReactNode {
  const { activity, done, total } = progress;
  const secondsLeft = useSecondsLeft(progress);
  return (
    <div className="task-progress">
      <div className="row">
        <span className="truncate spacer">{activity}</span>
        <span className="muted small">
          {total > 0 && `${formatCount(done)} of ${formatCount(total)}`}
          {secondsLeft !== undefined && ` · ${formatDuration(secondsLeft)} left`}
        </span>
        {onCancel && (
          <Button size="small" onClick={() => onCancel()}>
            Cancel
          </Button>
        )}
      </div>
      <ProgressBar label={activity} share={total > 0 ? done / total : undefined} />
    </div>
  );
}

/** A screen's footer: its buttons, or in their place the progress of the task that they began. */
export function TaskFooter({
  running,
  children,
  ...task
}: Parameters<typeof TaskProgress>[0] & { running: boolean; children: ReactNode }): ReactNode {
  return running ? (
    <div className="spacer">
      <TaskProgress {...task} />
    </div>
  ) : (
    <>
      <span className="spacer" />
      {children}
    </>
  );
}
