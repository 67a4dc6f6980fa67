import './inspect.css';
import { Activity, type ReactNode } from 'react';
import { keyOf, type ModuleKey } from '../../shared/inspection';
import type { RunSummary } from '../../shared/run-summary';
import { ModuleView } from './module-view';
import { RewardsView } from './rewards-view';
import type { StepChoice } from './step-picker';
import { useRewards } from './use-rewards';

export interface InspectTabProps extends StepChoice {
  run: RunSummary;
  /** Without a module, goes back to the table. */
  onOpen: (module?: ModuleKey) => void;
}

export function ModulesTab({ module, ...props }: InspectTabProps & { module?: ModuleKey }): ReactNode {
  return (
    <>
      {/* Hidden, not closed, so that the table keeps its order and filter for the way back. */}
      <Activity mode={module ? 'hidden' : 'visible'}>
        <AllModules {...props} />
      </Activity>
      {module && <ModuleView key={keyOf(module)} module={module} {...props} />}
    </>
  );
}

function AllModules(props: InspectTabProps): ReactNode {
  const { rewards, standIn } = useRewards(props.run, props.step);
  return rewards ? <RewardsView rewards={rewards} {...props} /> : standIn;
}
