import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { classes } from './classes';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'default' | 'ghost' | 'danger';
  size?: 'small' | 'large';
  icon?: LucideIcon;
  /** Shows a spinner and takes no clicks. */
  busy?: boolean;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant, size, icon: Icon, busy, disabled, className, children, ...rest } = props;
  return (
    <button type="button" className={classes('button', variant, size, className)} disabled={disabled || busy} {...rest}>
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  className,
  ...rest
}: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return (
    <Button variant="ghost" className={classes('icon-only', className)} aria-label={label} title={label} {...rest} />
  );
}
