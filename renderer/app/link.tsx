import type { ComponentProps, ReactNode } from 'react';
import { navigate, type Route } from './navigation';

export function Link({ to, ...rest }: ComponentProps<'a'> & { to: Route }): ReactNode {
  return (
    <a
      {...rest}
      href={`#${to.screen}`}
      draggable={false}
      onClick={(event) => {
        event.preventDefault();
        navigate(to);
      }}
    />
  );
}
