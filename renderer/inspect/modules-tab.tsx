import type { ReactNode } from 'react';
import { Panel } from '../ui/panel';

export function ModulesTab(_props: { runId: string; step?: number; onStep: (step: number | undefined) => void }): ReactNode {
  return <Panel title="Modules" />;
}
