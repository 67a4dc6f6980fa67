import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { IconButton } from './button';
import { classes } from './classes';

interface DialogProps {
  title: string;
  description?: ReactNode;
  onClose: () => void;
  /** Called on Enter in a field, and by a `<Button type="submit">`. */
  onSubmit?: () => void;
  footer?: ReactNode;
  wide?: boolean;
  children?: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, description, onClose, onSubmit, footer, wide, children }: DialogProps): ReactNode {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        {/* Radix's own overlay injects a style sheet, which the content security policy forbids. */}
        <div className="dialog-backdrop" />
        <Primitive.Content className={classes('dialog', wide && 'wide')} onCloseAutoFocus={() => opener?.focus()}>
          <form
            className="stack"
            noValidate
            onSubmit={(event) => {
              event.preventDefault();
              onSubmit?.();
            }}
          >
            <div>
              <Primitive.Title className="dialog-title">{title}</Primitive.Title>
              <Primitive.Description className="muted">{description}</Primitive.Description>
            </div>
            {children}
            {footer && <div className="dialog-footer row">{footer}</div>}
          </form>
          <IconButton className="dialog-close" label="Close" icon={X} onClick={onClose} />
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
