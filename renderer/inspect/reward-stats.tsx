import type { ReactNode } from 'react';
import { compare } from '../../shared/reward';
import type { ModuleRow, Split } from '../../shared/run-records';
import { sum } from '../../shared/statistics';
import type { CostTerms } from '../app/cost-terms';
import { useRunMetrics } from '../runs/use-run-metrics';
import { formatCount, formatPercent, plural } from '../ui/format';
import { Reward } from '../ui/reward';
import { Stat, Stats } from '../ui/stat';
import { CompileTimeStat } from './compile-time';
import { LINKED_HELP, LinkedStat, TotalStat } from './cost-stats';
import type { LabelledRewards } from './use-rewards';

export const HEADROOM_HELP = 'How far the policy is from the best that any compile has reached so far.';

interface RewardStatsProps {
  runId: string;
  terms: CostTerms;
  rewards: LabelledRewards;
  split: Split | 'all';
  /** The rows of that split. */
  rows: readonly ModuleRow[];
}

export function RewardStats({ runId, terms, rewards, split, rows }: RewardStatsProps): ReactNode {
  const objects = compare(sum(rows.map(({ baseline }) => baseline)), sum(rows.map(({ policy }) => policy)));
  const headroom = sum(rows.map(({ policy, best }) => policy - best));
  const smaller = rows.filter(({ baseline, policy }) => policy < baseline).length;
  const larger = rows.filter(({ baseline, policy }) => policy > baseline).length;
  const same = rows.length - smaller - larger;
  const linked = rewards.totals?.[split]?.linked;
  return (
    <Stats>
      {terms.isSize && (linked ? <LinkedStat size={linked} /> : <LinkedAtStep runId={runId} step={rewards.step} rows={rows} />)}
      <TotalStat terms={terms} cost={objects} />
      <Stat
        label={terms.isSize ? "Smaller than LLVM's" : "Better than LLVM's"}
        value={<>{formatCount(smaller)} <span className="stat-unit">of {plural(rows.length, 'module')}</span></>}
        detail={`${formatCount(larger)} ${terms.isSize ? 'larger' : 'worse'}, ${formatCount(same)} unchanged`}
      />
      <Stat
        label="Headroom" help={HEADROOM_HELP} value={formatPercent(headroom / (objects.baseline || 1), 2)}
        detail={`${terms.format(headroom)}${terms.isSize ? ' bytes' : ''} above the best seen`}
      />
      {!terms.isSize && <CompileTimeStat rows={rows} />}
    </Stats>
  );
}

/** A step links each split on its own, and logs only the share saved. */
function LinkedAtStep({ runId, step, rows }: { runId: string; step: number; rows: readonly ModuleRow[] }): ReactNode {
  const columns = useRunMetrics([runId], ['step', 'train_linked', 'validation_linked']).columns[runId];
  const [first, second] = (['train', 'validation'] as const).filter((split) => (
    rows.some((row) => row.split === split)
  )).map((split) => {
    const saved = columns?.[`${split}_linked`][columns.step.indexOf(step)];
    return <><Reward value={Number.isFinite(saved) ? saved : undefined} /> <span className="stat-unit">{split}</span></>;
  });
  return <Stat label="Linked" help={LINKED_HELP} value={first} detail={second} />;
}
