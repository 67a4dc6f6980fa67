import type { ReactNode } from 'react';

export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }): ReactNode {
  return (
    <details className="disclosure">
      <summary>{summary}</summary>
      <div className="stack">{children}</div>
    </details>
  );
}
