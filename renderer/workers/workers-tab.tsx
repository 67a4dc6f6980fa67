import { type ReactNode, useMemo } from 'react';
import { afterItsRun, type WorkerRow } from '../../shared/cluster';
import { shownAddress } from '../../shared/redis-url';
import type { RunSummary } from '../../shared/run-summary';
import { shellQuote } from '../../shared/shell-quote';
import { sum } from '../../shared/statistics';
import { useLiveCall } from '../runs/use-live-call';
import { Badge, type Tone } from '../ui/badge';
import { numberColumn, textColumn } from '../ui/columns';
import { Command } from '../ui/command';
import { type Column, DataTable } from '../ui/data-table';
import { formatCount, formatNumber } from '../ui/format';
import { ErrorNotice, Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { Stat, Stats } from '../ui/stat';
import { LoginForm } from './login-form';

const REFRESH_MS = 1000;
const STATES: Record<WorkerRow['state'], { label: string; tone: Tone }> = {
  working: { label: 'Connected', tone: 'success' },
  refused: { label: 'Turned away', tone: 'error' },
  left: { label: 'Left', tone: 'neutral' },
  lost: { label: 'Lost', tone: 'warning' },
};

const COLUMNS: Column<WorkerRow>[] = [
  textColumn('Worker', (row) => row.name, { mono: true, help: 'Its host name and process id.' }),
  textColumn('State', (row) => STATES[row.state].label, {
    width: 120,
    cell: ({ state }) => <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>,
  }),
  numberColumn('Jobs', 70, (row) => row.jobs, { help: 'Compiles at a time.' }),
  numberColumn('Per second', 110, (row) => row.rate, { help: 'Rollouts, over the last ten seconds.' }),
  numberColumn('Rollouts', 90, (row) => row.rollouts, { help: 'Since the run last started.' }),
  numberColumn('Failed', 80, (row) => row.failures, {
    help: 'Rollouts that failed there and were repeated on this machine.',
  }),
  textColumn('Note', (row) => row.note, { help: 'Why it was turned away, or else its last failure.' }),
];

/** The remote workers of a run that names a Redis server. */
export function WorkersTab({ run, redis }: { run: RunSummary; redis: string }): ReactNode {
  const isRunning = run.status.state === 'running';
  const { data, error } = useLiveCall('cluster.status', { runId: run.id }, run, isRunning && REFRESH_MS);
  const rows = useMemo(
    () => (data?.workers ?? []).map((row) => (isRunning ? row : afterItsRun(row))),
    [data, isRunning],
  );
  const connected = rows.filter(({ state }) => state === 'working');
  const refusals = [...new Set(rows.flatMap(({ state, note }) => (state === 'refused' && note ? [note] : [])))];
  const address = shownAddress(redis);
  return (
    <>
      <ErrorNotice error={error} />
      {refusals.slice(-3).map((reason) => (
        <Notice key={reason} tone="warning" title="A worker was turned away">
          {reason}
        </Notice>
      ))}
      <Stats>
        <Stat label="Workers" value={formatCount(connected.length)} detail="connected" />
        <Stat label="Jobs" value={formatCount(sum(connected.map(({ jobs }) => jobs)))} detail="compiles at a time" />
        <Stat
          label="Throughput"
          value={formatNumber(sum(connected.map(({ rate }) => rate)))}
          detail="rollouts a second"
          help="Over the last ten seconds. A worker's cache answers some rollouts without a compile."
        />
        <Stat
          label="Pending"
          value={formatCount(isRunning ? (data?.pending ?? 0) : 0)}
          detail="rollouts"
          help="Asked for and not yet back. While there are fewer than jobs, more workers will not help."
        />
      </Stats>
      <Panel title="Workers" flush>
        <DataTable
          label="Workers"
          rows={rows}
          columns={COLUMNS}

          height={rows.length > 4 ? 340 : 160}
          filterable={rows.length > 4}
          csvName="workers"
          empty="No worker has joined."
        />
      </Panel>
      <Panel
        title="Add a worker"
        help="Run this on any machine with the same Whittle and clang. If the server has a password, add it to the URL."
      >
        <Command label="worker command" text={shellQuote(['whittle', 'worker', '--redis', address])} />
      </Panel>
      {!isRunning && <LoginForm address={address} />}
    </>
  );
}
