import type { ReactNode } from 'react';
import { Screen } from '../ui/screen';

export function RunsScreen(): ReactNode {
  return <Screen title="Runs" />;
}
