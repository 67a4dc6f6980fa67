import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PathRequest } from '../../shared/calls/system';
import { call, isDesktop } from '../api';
import { Button } from './button';
import { type Controlled, type FieldProps, TextField } from './fields';
import { toastError } from './toast';

type PathFieldProps = FieldProps & Controlled<string> & { kind?: PathRequest['kind'] };

/** A path to type or, in the desktop app, to browse for. */
export function PathField({ kind = 'folder', ...field }: PathFieldProps): ReactNode {
  async function browse(): Promise<void> {
    const picked = await call('system.pickPath', { kind, title: field.label, defaultPath: field.value || undefined });
    if (picked) field.onChange(picked);
  }
  const button = isDesktop && (
    <Button icon={FolderOpen} disabled={field.disabled} onClick={() => void browse().catch(toastError)}>
      Browse
    </Button>
  );
  return <TextField mono {...field} button={button} />;
}
