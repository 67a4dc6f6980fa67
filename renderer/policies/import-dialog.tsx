import { type ReactNode, useState } from 'react';
import type { ListedPolicy } from '../../shared/policy-listing';
import { useTask } from '../api';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { ErrorNotice } from '../ui/notice';
import { PathField } from '../ui/path-field';

export function ImportDialog({
  onImport,
  onClose,
}: {
  onImport: (policy: ListedPolicy) => void;
  onClose: () => void;
}): ReactNode {
  const [path, setPath] = useState('');
  const task = useTask('policies.add');

  async function submit(): Promise<void> {
    const policy = await task.start({ path: path.trim(), origin: 'imported' });
    if (policy) onImport(policy);
  }

  return (
    <Dialog
      title="Import a policy"
      description="Lists a folder that Whittle exported, here or on another machine. Its files stay where they are."
      onClose={onClose}
      onSubmit={() => void submit()}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={path.trim() === ''}>
            Import
          </Button>
        </>
      }
    >
      <PathField label="Policy folder" value={path} onChange={setPath} />
      <ErrorNotice error={task.error} />
    </Dialog>
  );
}
