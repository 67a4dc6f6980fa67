import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../../shared/errors';
import { Button } from './button';

const ICONS = { info: Info, success: CircleCheck, warning: TriangleAlert, error: CircleAlert };

interface NoticeProps {
  tone?: keyof typeof ICONS;
  title?: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = 'info', title, actions, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`notice tone-${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon />
      <div className="notice-text">
        {title && <strong>{title}</strong>}
        {children}
      </div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

/** Shows nothing when there is no error. */
export function ErrorNotice({ error, onRetry }: { error: unknown; onRetry?: () => unknown }): ReactNode {
  const retry = onRetry && <Button onClick={() => void onRetry()}>Try again</Button>;
  return error ? (
    <Notice tone="error" actions={retry}>
      {messageOf(error)}
    </Notice>
  ) : null;
}

export function Warnings({ texts }: { texts?: readonly string[] }): ReactNode {
  return texts?.map((text) => (
    <Notice key={text} tone="warning">
      {text}
    </Notice>
  ));
}
