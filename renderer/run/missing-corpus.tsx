import { type ReactNode, useState } from 'react';
import { call } from '../api';
import { Button } from '../ui/button';
import { FolderDialog } from '../ui/folder-dialog';
import { folderName } from '../ui/format';
import { Notice } from '../ui/notice';

interface MissingCorpusProps {
  runId: string;
  folder: string;
  onFound: () => void;
}

export function MissingCorpus({ runId, folder, onFound }: MissingCorpusProps): ReactNode {
  const [asking, setAsking] = useState(false);
  async function relocate(to: string): Promise<void> {
    await call('runs.relocate', { id: runId, from: folder, to });
    setAsking(false);
    onFound();
  }
  return (
    <>
      <Notice tone="warning" actions={<Button onClick={() => setAsking(true)}>Locate it</Button>}>
        The corpus {folder} is gone. The run needs it to resume, to fork and to compile a module.
      </Notice>
      {asking && (
        <FolderDialog
          title={`Locate ${folderName(folder)}`}
          description="The run checks that the same modules lie there."
          label="Corpus folder"
          verb="Use this folder"
          onChoose={relocate}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
