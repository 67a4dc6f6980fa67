import type { ComponentProps, ReactNode } from 'react';

/** Enter in a field, or a `<Button type="submit">`, calls `onSubmit`. The fields say themselves what is wrong. */
export function Form({ onSubmit, ...rest }: ComponentProps<'form'> & { onSubmit?: () => unknown }): ReactNode {
  return (
    <form
      {...rest}
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        void onSubmit?.();
      }}
    />
  );
}
