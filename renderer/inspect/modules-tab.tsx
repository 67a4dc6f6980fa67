import './inspect.css';
import type { ReactNode } from 'react';
import type { RunSummary } from '../../shared/run-summary';
import { useRun } from '../runs/runs-store';
import { RewardsView } from './rewards-view';
import type { StepChoice } from './step-picker';
import { useRewards } from './use-rewards';

export function ModulesTab({ runId, ...choice }: StepChoice & { runId: string }): ReactNode {
  const run = useRun(runId);
  return run && <Modules run={run} {...choice} />;
}

function Modules({ run, ...choice }: StepChoice & { run: RunSummary }): ReactNode {
  const { rewards, standIn } = useRewards(run, choice.step);
  return rewards ? <RewardsView run={run} rewards={rewards} {...choice} onOpen={(row) => void row} /> : standIn;
}
