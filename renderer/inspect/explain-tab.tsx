import type { ReactNode } from 'react';
import { costOf } from '../../shared/problems/registry';
import { ImportancePanel } from './importance-panel';
import './inspect.css';
import type { InspectTabProps } from './modules-tab';
import { Treemap } from './treemap';
import { type RewardsProps, StepBar, useRewards } from './use-rewards';
import { useSplit } from './use-split';

export function ExplainTab(props: InspectTabProps): ReactNode {
  const { rewards, standIn } = useRewards(props.run, props.step);
  return rewards ? <Explanation rewards={rewards} {...props} /> : standIn;
}

function Explanation(props: RewardsProps): ReactNode {
  const { run, rewards, step, onOpen } = props;
  const { rows, picker } = useSplit(rewards.rows);
  return (
    <>
      <StepBar {...props} picker={picker} />
      <div className="inspect-beside inspect-explain">
        <Treemap cost={costOf(run.settings)} rows={rows} onOpen={onOpen} />
        <ImportancePanel run={run} step={step} />
      </div>
    </>
  );
}
