import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PathRequest } from '../../shared/calls/system';
import { call, isDesktop } from '../api';
import { Button } from './button';
import { type Controlled, Field, type FieldProps } from './fields';
import { toastError } from './toast';

type PathFieldProps = FieldProps & Controlled<string> & { kind?: PathRequest['kind'] };

/** A path to type or, in the desktop app, to browse for. */
export function PathField({ kind = 'folder', value, onChange, ...field }: PathFieldProps): ReactNode {
  async function browse(): Promise<void> {
    const picked = await call('system.pickPath', { kind, title: field.label, defaultPath: value || undefined });
    if (picked) onChange(picked);
  }
  return (
    <Field {...field}>
      {(control) => (
        <div className="path-field">
          <input
            {...control}
            className="input mono"
            spellCheck={false}
            value={value}
            onChange={(event) => onChange(event.target.value)}
          />
          {isDesktop && (
            <Button icon={FolderOpen} disabled={field.disabled} onClick={() => void browse().catch(toastError)}>
              Browse
            </Button>
          )}
        </div>
      )}
    </Field>
  );
}
