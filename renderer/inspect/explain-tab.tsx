import type { ReactNode } from 'react';
import { Panel } from '../ui/panel';

export function ExplainTab(_props: { runId: string }): ReactNode {
  return <Panel title="Explain" />;
}
