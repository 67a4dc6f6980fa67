import type { ReactNode } from 'react';
import { Screen } from '../ui/screen';

export function PolicyDiffScreen(_props: { runIds?: string[] }): ReactNode {
  return <Screen title="Compare policies" />;
}
