import { type ReactNode, useState } from 'react';
import type { CallInput } from '../../shared/api';
import { describeTrace } from '../../shared/policy-listing';
import { useTask } from '../api';
import { Dialog } from '../ui/dialog';
import { NumberField, TextField } from '../ui/fields';
import { plural } from '../ui/format';
import { ErrorNotice, Notice } from '../ui/notice';
import { TaskProgress } from '../ui/progress';

interface TraceDialogProps {
  /** The policy and the modules. */
  subject: CallInput<'policies.evaluate'>;
  onClose: () => void;
}

export function TraceDialog({ subject, onClose }: TraceDialogProps): ReactNode {
  const { input, data, error, running, progress, start, cancel } = useTask('policies.trace');
  const [out, setOut] = useState('~/trace.csv');
  const [flips, setFlips] = useState<number>();
  const [failure] = data?.failures ?? [];
  const write = (): void => void start({ ...subject, out: out.trim(), flips });
  return (
    <Dialog
      title="Write a trace"
      description="A row for each decision, with its features, its caller and callee, LLVM's choice and the policy's."
      submit={{ label: 'Write', disabled: running || !out.trim(), run: write }}
      onClose={onClose}
    >
      <TextField mono label="File" help="CSV, or JSON Lines if it ends in .jsonl." value={out} onChange={setOut} />
      <NumberField
        label="Flips in each module"
        help="Each is one more compile, which measures what the other answer would change."
        placeholder="0"
        min={0}
        step={1}
        value={flips}
        onChange={setFlips}
      />
      {running && <TaskProgress progress={progress} onCancel={cancel} />}
      <ErrorNotice error={error} />
      {input && data && (
        <Notice tone={failure ? 'warning' : 'success'}>
          {describeTrace(data, input.out)}
          {failure && ` ${plural(data.failures.length, 'compile')} failed, such as ${failure.name}: ${failure.reason}`}
        </Notice>
      )}
    </Dialog>
  );
}
