import type { ReactNode } from 'react';
import { Screen } from '../ui/screen';

export function ImportScreen(): ReactNode {
  return <Screen title="Import" />;
}
