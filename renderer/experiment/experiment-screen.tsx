import type { ReactNode } from 'react';
import { Screen } from '../ui/screen';

export function ExperimentScreen(): ReactNode {
  return <Screen title="New experiment" />;
}
