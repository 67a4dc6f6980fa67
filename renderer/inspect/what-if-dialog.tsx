import type { ReactNode } from 'react';
import type { ModuleKey } from '../../shared/inspection';
import { costOf, PROBLEM_INFO } from '../../shared/problems/registry';
import type { RunSummary } from '../../shared/run-summary';
import { Dialog } from '../ui/dialog';
import { formatCount } from '../ui/format';
import type { DecisionRow } from './decision-rows';
import { DifferenceView } from './difference-view';
import { briefName } from './short-name';
import { useWork } from './use-work';

interface WhatIfDialogProps {
  run: RunSummary;
  step: number;
  module: ModuleKey;
  decision: DecisionRow;
  onClose: () => void;
}

export function WhatIfDialog({ run, step, module, decision, onClose }: WhatIfDialogProps): ReactNode {
  const { problem } = run.settings;
  const { index, from, to, action, alternative = action } = decision;
  const { data, standIn } = useWork('inspect.whatIf', { runId: run.id, step, module, decision: index });
  const site = [from, to].flatMap((named) => (named ? [briefName(named.name)] : [])).join(' → ');
  const [taken, other] = [action, alternative].map((answer) => PROBLEM_INFO[problem].actionText(answer));
  return (
    <Dialog
      wide
      onClose={onClose}
      title={`What if decision ${formatCount(index + 1)} were “${other}”, not “${taken}”?`}
      description={
        <>
          {site && (
            <>
              <code>{site}</code>.{' '}
            </>
          )}
          The policy takes all later decisions as they come.
        </>
      }
    >
      {data ? (
        <DifferenceView
          cost={costOf({ problem })}
          difference={data}
          before="Policy"
          after="Flipped"
          first={from?.symbol}
        />
      ) : (
        standIn
      )}
    </Dialog>
  );
}
