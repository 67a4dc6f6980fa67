import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** The next step. */
  actions?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, actions, children }: EmptyStateProps): ReactNode {
  return (
    <div className="empty-state">
      <Icon />
      <h2>{title}</h2>
      <div className="muted">{children}</div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="empty-state" role="status">
      <div className="row muted">
        <LoaderCircle className="spin" />
        Loading…
      </div>
    </div>
  );
}
