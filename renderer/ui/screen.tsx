import type { ReactNode } from 'react';

interface ScreenProps {
  title: ReactNode;
  subtitle?: ReactNode;
  actions?: ReactNode;
  /** A bar that stays in sight below the scrolling body. */
  footer?: ReactNode;
  children?: ReactNode;
}

export function Screen({ title, subtitle, actions, footer, children }: ScreenProps): ReactNode {
  return (
    <div className="screen">
      <header className="screen-header">
        <div className="screen-heading">
          <h1>{title}</h1>
          {subtitle && <div className="muted">{subtitle}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      <div className="screen-body">{children}</div>
      {footer && <div className="screen-footer row">{footer}</div>}
    </div>
  );
}
