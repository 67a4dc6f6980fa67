import { Plus, Search } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Button } from '../ui/button';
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

export function NewExperimentButton(): ReactNode {
  return (
    <Button variant="primary" icon={Plus} onClick={() => navigate({ screen: 'experiment' })}>
      New experiment
    </Button>
  );
}

export function NewRunButtons(): ReactNode {
  return (
    <>
      <Button variant="primary" icon={Search} onClick={() => navigate({ screen: 'search' })}>
        New search
      </Button>
      <NewExperimentButton />
    </>
  );
}
