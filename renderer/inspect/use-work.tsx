import type { ReactNode } from 'react';
import type { CallInput, CallName, CallOutput } from '../../shared/api';
import { useCall } from '../api';
import { Button } from '../ui/button';
import { ErrorNotice, Notice } from '../ui/notice';
import { TaskProgress } from '../ui/progress';

/** A call that compiles, begun at once. Until its answer, `standIn` shows progress and a way to cancel, or the failure. */
export function useWork<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
): { data?: CallOutput<Name>; standIn: ReactNode } {
  const { data, error, progress, loading, reload, cancel } = useCall(name, input);
  const standIn = (
    <>
      {loading && (
        <div className="inspect-wait">
          <TaskProgress progress={progress} onCancel={cancel} />
        </div>
      )}
      {!loading && error && (
        <div className="run-error">
          <ErrorNotice error={error} onRetry={reload} />
        </div>
      )}
      {!loading && !error && <Notice actions={<Button onClick={reload}>Start again</Button>}>Cancelled.</Notice>}
    </>
  );
  return { data: loading || error ? undefined : data, standIn };
}
