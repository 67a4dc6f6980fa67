import { RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { CallInput, CallName, CallOutput } from '../../shared/api';
import { useCall } from '../api';
import { Button } from '../ui/button';
import { ErrorNotice, Notice } from '../ui/notice';
import { TaskProgress } from '../ui/progress';

/** A call that compiles, begun at once. Until its answer, `standIn` shows progress and a way to cancel, or the failure. */
export function useWork<Name extends CallName>(
  name: Name, input: CallInput<Name>,
): { data?: CallOutput<Name>; standIn: ReactNode } {
  const key = JSON.stringify(input);
  const [cancelledKey, setCancelledKey] = useState<string>();
  const isCancelled = cancelledKey === key;
  const { data, error, progress, loading, reload } = useCall(name, isCancelled ? null : input);
  const again = (label: string, onClick: () => void): ReactNode => (
    <Button size="small" icon={RotateCw} onClick={onClick}>{label}</Button>
  );
  if (isCancelled) {
    return { standIn: <Notice actions={again('Start again', () => setCancelledKey(undefined))}>Cancelled.</Notice> };
  }
  const cancel = (): void => setCancelledKey(key);
  if (loading) return { standIn: <div className="inspect-wait"><TaskProgress progress={progress} onCancel={cancel} /></div> };
  return { data, standIn: <div className="run-error"><ErrorNotice error={error} actions={again('Try again', reload)} /></div> };
}
