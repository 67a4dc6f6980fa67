import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import { type ReactNode, type Ref, useEffect, useRef } from 'react';
import { messageOf } from '../../shared/errors';
import { Button } from './button';

const ICONS = { info: Info, success: CircleCheck, warning: TriangleAlert, error: CircleAlert };

interface NoticeProps {
  tone?: keyof typeof ICONS;
  title?: string;
  actions?: ReactNode;
  children?: ReactNode;
  ref?: Ref<HTMLDivElement>;
}

export function Notice({ tone = 'info', title, actions, children, ref }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div ref={ref} className={`notice tone-${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon />
      <div className="notice-text">
        {title && <strong>{title}</strong>}
        {children}
      </div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

/** Shows nothing when there is no error. A new one scrolls into sight, since its button may lie far from it. */
export function ErrorNotice({ error, onRetry }: { error: unknown; onRetry?: () => unknown }): ReactNode {
  const retry = onRetry && <Button onClick={() => void onRetry()}>Try again</Button>;
  const notice = useRef<HTMLDivElement>(null);
  const message = error ? messageOf(error) : undefined;
  useEffect(() => void notice.current?.scrollIntoView({ block: 'nearest' }), [message]);
  return error ? (
    <Notice ref={notice} tone="error" actions={retry}>
      {message}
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
