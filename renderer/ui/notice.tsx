import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../../shared/errors';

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
export function ErrorNotice({
  error,
  ...rest
}: { error: unknown } & Pick<NoticeProps, 'title' | 'actions'>): ReactNode {
  return error ? (
    <Notice tone="error" {...rest}>
      {messageOf(error)}
    </Notice>
  ) : null;
}
