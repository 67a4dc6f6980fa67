import './inspect.css';
import type { ReactNode } from 'react';
import { ImportancePanel } from './importance-panel';
import type { InspectTabProps } from './modules-tab';
import { StepPicker } from './step-picker';
import { Treemap } from './treemap';
import { describeRewards, type LabelledRewards, useRewards } from './use-rewards';
import { useSplit } from './use-split';
import { costOf } from '../../shared/problems/registry';

export function ExplainTab(props: InspectTabProps): ReactNode {
  const { rewards, standIn } = useRewards(props.run, props.step);
  return rewards ? <Explanation rewards={rewards} {...props} /> : standIn;
}

function Explanation({
  run,
  rewards,
  step,
  onStep,
  onOpen,
}: InspectTabProps & { rewards: LabelledRewards }): ReactNode {
  const { rows, picker } = useSplit(rewards.rows);
  return (
    <>
      <div className="row">
        <StepPicker run={run} shown={rewards.step} step={step} onStep={onStep} />
        <span className="muted truncate spacer">{describeRewards(rewards)}</span>
        {picker}
      </div>
      <div className="inspect-beside inspect-explain">
        <Treemap cost={costOf(run.settings.problem)} rows={rows} onOpen={onOpen} />
        <ImportancePanel run={run} step={step} />
      </div>
    </>
  );
}
