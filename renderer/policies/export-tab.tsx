import type { ReactNode } from 'react';
import { Panel } from '../ui/panel';

export function ExportTab(_props: { runId: string }): ReactNode {
  return <Panel title="Export" />;
}
