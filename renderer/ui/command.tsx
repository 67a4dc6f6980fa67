import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './button';
import { classes } from './classes';
import { toast, toastError } from './toast';

/** Text that keeps its lines, such as a compiler's stderr, with a button that copies it. */
export function CodeBlock({ text, label, wrapped }: { text: string; label: string; wrapped?: boolean }): ReactNode {
  const copy = (): void => void navigator.clipboard.writeText(text).then(() => toast('Copied'), toastError);
  return (
    <div className={classes('code-block', wrapped && 'wrapped')} role="group" aria-label={label}>
      <pre tabIndex={0}>{text}</pre>
      <IconButton label={`Copy ${label}`} icon={Copy} size="small" onClick={copy} />
    </div>
  );
}

export function Command({ text, label = 'command' }: { text: string; label?: string }): ReactNode {
  return <CodeBlock text={text} label={label} wrapped />;
}
