import { groups } from 'd3-array';
import type { ReactNode } from 'react';
import { isActive, type RunSummary } from '../../shared/run-summary';
import { navigate } from '../app/navigation';
import { Button } from '../ui/button';
import { ProgressBar } from '../ui/progress';
import { toastError } from '../ui/toast';
import { control, RUN_CONTROLS } from './run-actions';

const SWEEP_CONTROLS = RUN_CONTROLS.filter(({ label }) => label === 'Pause' || label === 'Resume');

/** A line for each sweep that has runs left. */
export function SweepLines({ runs }: { runs: readonly RunSummary[] }): ReactNode {
  const unfinished = runs.filter(
    (run) => run.status.state !== 'finished' && run.status.state !== 'failed' && !run.external,
  );
  const sweeps = new Map(unfinished.flatMap(({ sweep }) => (sweep ? [[sweep.id, sweep.name] as const] : [])));
  return [...sweeps].map(([id, name]) => (
    <SweepLine key={id} name={name} runs={runs.filter((run) => run.sweep?.id === id)} />
  ));
}

function SweepLine({ name, runs }: { name: string; runs: RunSummary[] }): ReactNode {
  const counts = groups(runs, ({ status }) => status.state).sort(([a], [b]) => a.localeCompare(b));
  const done = runs.reduce((total, { status }) => total + (status.state === 'failed' ? 1 : status.progress), 0);
  const action = SWEEP_CONTROLS[runs.some(isActive) ? 0 : 1];
  return (
    <div className="runs-sweep" role="group" aria-label={`Sweep ${name}`}>
      <strong className="truncate">{name}</strong>
      <ProgressBar label={`Progress of ${name}`} share={done / runs.length} />
      <span className="muted small">{counts.map(([state, { length }]) => `${length} ${state}`).join(' · ')}</span>
      <Button size="small" icon={action.icon} onClick={() => void control(action, runs).catch(toastError)}>
        {action.label} sweep
      </Button>
      <Button size="small" onClick={() => navigate({ screen: 'compare', runIds: runs.map(({ id }) => id) })}>
        Compare sweep
      </Button>
    </div>
  );
}
