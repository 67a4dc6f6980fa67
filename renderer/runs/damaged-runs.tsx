import type { ReactNode } from 'react';
import type { DamagedRun } from '../../shared/run-summary';
import { Button } from '../ui/button';
import { folderName, plural } from '../ui/format';
import { Panel } from '../ui/panel';
import { toastError } from '../ui/toast';
import { deleteRuns } from './run-actions';

export function DamagedRuns({ damaged }: { damaged: readonly DamagedRun[] }): ReactNode {
  if (damaged.length === 0) return null;
  const runs = damaged.map((run) => ({ ...run, name: folderName(run.root) }));
  const remove = (chosen: typeof runs) => (): void => void deleteRuns(chosen).catch(toastError);
  return (
    <Panel
      flush
      title={`${plural(runs.length, 'run')} cannot be read`}
      help="A run comes back by itself once its files are mended."
      actions={
        runs.length > 1 && (
          <Button size="small" onClick={remove(runs)}>
            Delete all
          </Button>
        )
      }
    >
      <ul className="runs-damaged">
        {runs.map((run) => (
          <li key={run.id}>
            <div className="spacer">
              <strong title={run.root}>{run.name}</strong>
              <div className="bad small">{run.cause}</div>
            </div>
            <Button size="small" aria-label={`Delete ${run.name}`} onClick={remove([run])}>
              Delete
            </Button>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
