import type { ReactNode } from 'react';
import type { RunStatus } from '../../shared/run-records';
import { isActive, isStarting, type RunSummary } from '../../shared/run-summary';
import { useIsLost } from '../api';
import { Badge, type Tone } from '../ui/badge';
import { formatPercent } from '../ui/format';

const STATES: Record<RunStatus['state'], { text: string; tone: Tone }> = {
  queued: { text: 'Queued', tone: 'neutral' },
  running: { text: 'Running', tone: 'info' },
  paused: { text: 'Paused', tone: 'warning' },
  interrupted: { text: 'Interrupted', tone: 'warning' },
  finished: { text: 'Finished', tone: 'success' },
  failed: { text: 'Failed', tone: 'error' },
};

export function stateText(run: RunSummary): string {
  if (run.pending) return run.pending === 'pause' ? 'Pausing' : 'Stopping';
  return isStarting(run) ? 'Starting' : STATES[run.status.state].text;
}

/** `progress` adds the share done. */
export function RunStateBadge({ run, progress }: { run: RunSummary; progress?: boolean }): ReactNode {
  const { state } = run.status;
  if (useIsLost() && isActive(run)) return <Badge tone="neutral">Unknown</Badge>;
  const share = progress && state === 'running' && !run.pending ? ` ${formatPercent(run.status.progress, 0)}` : '';
  return (
    <Badge tone={isStarting(run) ? 'info' : STATES[state].tone}>
      {stateText(run)}
      {share}
    </Badge>
  );
}
