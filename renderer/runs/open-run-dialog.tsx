import { type ReactNode, useState } from 'react';
import { useTask } from '../api';
import { navigate } from '../app/navigation';
import { Dialog } from '../ui/dialog';
import { PathField } from '../ui/path-field';
import { SubmitButtons } from './run-dialogs';

export function OpenRunDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [path, setPath] = useState('');
  const adding = useTask('runs.add');

  async function open(): Promise<void> {
    const runId = await adding.start({ path: path.trim() });
    if (runId) navigate({ screen: 'run', runId });
  }

  return (
    <Dialog
      title="Open a run folder"
      description="A run from another machine or data folder joins the list, and stays where it is."
      onClose={onClose}
      onSubmit={() => void open()}
      footer={<SubmitButtons label="Open" disabled={!path.trim() || adding.running} onClose={onClose} />}
    >
      <PathField
        label="Run folder"
        help="The folder that holds config.json."
        value={path}
        onChange={setPath}
        error={adding.error}
      />
    </Dialog>
  );
}
