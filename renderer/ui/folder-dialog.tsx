import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Dialog } from './dialog';
import { ErrorNotice } from './notice';
import { PathField } from './path-field';

interface FolderDialogProps {
  title: string;
  description: string;
  label: string;
  help?: string;
  /** The primary button's label. */
  verb: string;
  /** The dialog stays open, and shows the error, if this fails. */
  onChoose: (path: string) => Promise<void>;
  onClose: () => void;
}

/** Asks for one folder. */
export function FolderDialog({ label, help, verb, onChoose, ...dialog }: FolderDialogProps): ReactNode {
  const [path, setPath] = useState('');
  const { mutate, isPending, error } = useMutation({ mutationFn: () => onChoose(path.trim()) });
  return (
    <Dialog {...dialog} submit={{ label: verb, disabled: !path.trim() || isPending, run: mutate }}>
      <PathField label={label} help={help} value={path} onChange={setPath} />
      <ErrorNotice error={error} />
    </Dialog>
  );
}
