import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from './button';
import { classes } from './classes';
import { Form } from './form';

interface DialogProps {
  title: string;
  description?: ReactNode;
  onClose: () => void;
  /** The primary button, which Enter in a field presses too. Cancel stands beside it, unless a `footer` does. */
  submit?: { label: string; disabled?: boolean; run: () => unknown };
  footer?: ReactNode;
  wide?: boolean;
  children?: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, description, onClose, submit, footer, wide, children }: DialogProps): ReactNode {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        {/* Radix's own overlay injects a style sheet, which the content security policy forbids. */}
        <div className="dialog-backdrop" />
        <Primitive.Content className={classes('dialog', wide && 'wide')} onCloseAutoFocus={() => opener?.focus()}>
          <Form className="stack" onSubmit={submit?.run}>
            <div>
              <Primitive.Title className="dialog-title">{title}</Primitive.Title>
              <Primitive.Description className="muted">{description}</Primitive.Description>
            </div>
            {children}
            {(footer || submit) && (
              <div className="dialog-footer row">
                {footer ?? <Button onClick={onClose}>Cancel</Button>}
                {submit && (
                  <Button type="submit" variant="primary" disabled={submit.disabled}>
                    {submit.label}
                  </Button>
                )}
              </div>
            )}
          </Form>
          <IconButton className="dialog-close" label="Close" icon={X} onClick={onClose} />
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
