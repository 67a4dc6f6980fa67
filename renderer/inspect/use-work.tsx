import { RotateCw } from 'lucide-react';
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
  if (loading)
    return {
      standIn: (
        <div className="inspect-wait">
          <TaskProgress progress={progress} onCancel={cancel} />
        </div>
      ),
    };
  const again = (
    <Button size="small" icon={RotateCw} onClick={reload}>
      {error ? 'Try again' : 'Start again'}
    </Button>
  );
  if (error)
    return {
      standIn: (
        <div className="run-error">
          <ErrorNotice error={error} actions={again} />
        </div>
      ),
    };
  return { data, standIn: !data && <Notice actions={again}>Cancelled.</Notice> };
}
