import { type ReactNode, useState } from 'react';
import { BUNDLE_LIMITS } from '../../shared/bundle';
import type { RunSummary } from '../../shared/run-summary';
import { useTask } from '../api';
import { navigate } from '../app/navigation';
import { Dialog } from '../ui/dialog';
import { TextField } from '../ui/fields';
import { folderName } from '../ui/format';
import { ErrorNotice, Notice, Warnings } from '../ui/notice';
import { PathField } from '../ui/path-field';
import { TaskProgress } from '../ui/progress';

export function BundleDialog({ run, onClose }: { run: RunSummary; onClose: () => void }): ReactNode {
  const [folder, setFolder] = useState('~');
  const [name, setName] = useState(`${folderName(run.root)}.tgz`);
  const { start, cancel, running, progress, error, data } = useTask('runs.bundle');
  const pack = {
    label: 'Bundle',
    disabled: running || !folder.trim() || !name.trim(),
    run: () => start({ id: run.id, file: `${folder.trim()}/${name.trim()}` }),
  };
  const close = (): void => {
    cancel();
    onClose();
  };
  return (
    <Dialog
      title={`Bundle ${run.name}`}
      description="One file from which another machine can open, resume and reproduce the run. It holds the bitcode of the corpora."
      onClose={close}
      submit={data ? { label: 'Done', run: onClose } : pack}
      footer={data && <span />}
    >
      {data ? (
        <Notice tone="success">Saved {data.path}</Notice>
      ) : (
        <>
          <PathField label="Folder" value={folder} onChange={setFolder} />
          <TextField label="File name" mono value={name} onChange={setName} />
        </>
      )}
      {running && <TaskProgress progress={progress} />}
      <Warnings texts={data?.notes} />
      <ErrorNotice error={error} />
    </Dialog>
  );
}

export function UnbundleDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [file, setFile] = useState('');
  const { start, cancel, running, progress, error, data } = useTask('runs.unbundle');
  const show = (runId: string): void => navigate({ screen: 'run', runId });
  async function open(): Promise<void> {
    const opened = await start({ file: file.trim() });
    if (opened?.notes.length === 0) show(opened.id);
  }
  const close = (): void => {
    cancel();
    onClose();
  };
  return (
    <Dialog
      title="Open a bundle"
      description="Its run and corpora are unpacked into the data folder. Nothing in it is run."
      onClose={close}
      submit={
        data
          ? { label: 'Show the run', run: () => show(data.id) }
          : { label: 'Open', disabled: running || !file.trim(), run: open }
      }
    >
      <PathField
        label="Bundle"
        kind="file"
        help={`It may unpack to at most ${BUNDLE_LIMITS.gibibytes} GiB.`}
        disabled={data !== undefined}
        value={file}
        onChange={setFile}
      />
      {running && <TaskProgress progress={progress} />}
      <Warnings texts={data?.notes} />
      <ErrorNotice error={error} />
    </Dialog>
  );
}
