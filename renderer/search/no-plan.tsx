import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { isActive, type RunSummary } from '../../shared/run-summary';
import { EmptyState } from '../ui/empty-state';

export function NoPlan({ run }: { run: RunSummary }): ReactNode {
  return (
    <EmptyState icon={Search} title={isActive(run) ? 'The plain build comes first' : 'This search has no plan'}>
      Whittle builds the programs as they were recorded, and measures every plan against that. It is step 0.
    </EmptyState>
  );
}
