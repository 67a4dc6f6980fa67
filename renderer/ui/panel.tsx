import { type ReactNode, useId } from 'react';
import { classes } from './classes';

interface PanelProps {
  title?: ReactNode;
  /** One line that explains the panel. */
  help?: ReactNode;
  actions?: ReactNode;
  /** No padding, for a table. */
  flush?: boolean;
  /** Takes the height that is left. */
  grow?: boolean;
  className?: string;
  children?: ReactNode;
}

export function Panel({ title, help, actions, flush, grow, className, children }: PanelProps): ReactNode {
  const id = useId();
  return (
    <section className={classes('panel', grow && 'grow', className)} aria-labelledby={title ? id : undefined}>
      {title && (
        <div className="panel-header">
          <div className="panel-heading">
            <h2 id={id}>{title}</h2>
            {help && <div className="muted small">{help}</div>}
          </div>
          {actions && <div className="row">{actions}</div>}
        </div>
      )}
      <div className={classes('panel-body', flush && 'flush')}>{children}</div>
    </section>
  );
}
