import { type ReactNode, useState } from 'react';
import { useMutation } from '@tanstack/react-query';
import { TRASH_DAYS, type TrashedRun } from '../../shared/calls/runs';
import { call, useCall } from '../api';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { formatAgo } from '../ui/format';
import { ErrorNotice, Notice } from '../ui/notice';
import { namesOf } from './run-actions';

function fateOf({ keptUntil }: TrashedRun): string {
  if (keptUntil === undefined) return 'kept while Policies lists a policy in it';
  return `kept until ${new Date(keptUntil).toLocaleDateString('en-US', { dateStyle: 'medium' })}`;
}

export function TrashDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { data: runs, error, reload } = useCall('runs.trash', undefined);
  const [toErase, setToErase] = useState<TrashedRun[]>();
  const { mutate: act, error: failure } = useMutation({
    mutationFn: ([name, chosen]: ['runs.putBack' | 'runs.erase', TrashedRun[]]) =>
      call(name, { folders: chosen.map(({ folder }) => folder) }),
    onMutate: () => setToErase(undefined),
    onSettled: reload,
  });

  const footer = (
    <>
      <Button disabled={!runs?.length} onClick={() => setToErase(runs)}>
        Empty the trash
      </Button>
      <Button variant="primary" onClick={onClose}>
        Done
      </Button>
    </>
  );
  return (
    <Dialog
      title="Trash"
      description={`A deleted run is kept for ${TRASH_DAYS} days.`}
      onClose={onClose}
      footer={footer}
    >
      <ErrorNotice error={failure ?? error} />
      {runs?.length === 0 && <p className="muted">The trash is empty.</p>}
      {Boolean(runs?.length) && (
        <ul className="runs-trash" aria-label="Deleted runs">
          {runs?.map((run) => (
            <li key={run.folder}>
              <div className="spacer">
                <strong title={run.folder}>{run.name}</strong>
                <div className="muted small">
                  Deleted {formatAgo(run.deletedAt)}, {fateOf(run)}
                </div>
              </div>
              <Button size="small" aria-label={`Restore ${run.name}`} onClick={() => act(['runs.putBack', [run]])}>
                Restore
              </Button>
              <Button size="small" aria-label={`Erase ${run.name}`} onClick={() => setToErase([run])}>
                Erase
              </Button>
            </li>
          ))}
        </ul>
      )}
      {toErase && (
        <Notice
          tone="warning"
          actions={
            <>
              <Button autoFocus size="small" onClick={() => setToErase(undefined)}>
                Keep
              </Button>
              <Button size="small" variant="danger" onClick={() => act(['runs.erase', toErase])}>
                Erase for good
              </Button>
            </>
          }
        >
          Erase {namesOf(toErase)}, with every checkpoint? This cannot be undone.
        </Notice>
      )}
    </Dialog>
  );
}
