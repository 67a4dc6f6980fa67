import type { ReactNode } from 'react';
import type { RunSummary } from '../../shared/run-summary';
import { useIsLost } from '../api';
import { formatDuration } from '../ui/format';
import { Notice } from '../ui/notice';
import { ProgressBar } from '../ui/progress';

/** What an unfinished run is doing, or why it is not. */
export function RunProgress({ run: { status } }: { run: RunSummary }): ReactNode {
  const { state, activity, progress, seconds, secondsLeft, error } = status;
  if (useIsLost() || state === 'finished') return null;
  if (state === 'failed')
    return (
      <div className="run-error">
        <Notice tone="error" title="The run failed">
          {error}
        </Notice>
      </div>
    );
  const text =
    state === 'interrupted' ? 'The run’s process is gone. Resume to go on from the last finished step.' : activity;
  return (
    <div className="task-progress run-progress">
      <div className="row small">
        <span className="truncate spacer">{text}</span>
        <span className="muted">
          {formatDuration(seconds)} so far
          {state === 'running' && secondsLeft !== undefined && ` · ${formatDuration(secondsLeft)} left`}
        </span>
      </div>
      <ProgressBar label="Progress of the run" share={progress} />
    </div>
  );
}
