import type { ReactNode } from 'react';
import { describeGaps } from '../../shared/coverage';
import type { Cost } from '../../shared/problems/problem-info';
import { addComparisons } from '../../shared/reward';
import type { ModuleRow, Split } from '../../shared/run-records';
import { LINKED } from '../../shared/size-cost';
import { sum } from '../../shared/statistics';
import { useRunMetrics } from '../runs/use-run-metrics';
import { formatCount, formatNumber, formatPercent, plural } from '../ui/format';
import { Notice } from '../ui/notice';
import { Reward } from '../ui/reward';
import { Stat, Stats } from '../ui/stat';
import { CompileTimeStat } from './compile-time';
import { CostStat } from './cost-stats';
import type { LabelledRewards } from './use-rewards';

export const HEADROOM_HELP = 'How far the policy is from the best that any compile has reached so far.';

interface RewardStatsProps {
  runId: string;
  cost: Cost;
  rewards: LabelledRewards;
  split: Split | 'all';
  /** The rows of that split. */
  rows: readonly ModuleRow[];
}

export function RewardStats({ runId, cost, rewards, split, rows }: RewardStatsProps): ReactNode {
  const totals = rewards.totals?.[split];
  const parts = split === 'all' && !totals ? Object.values(rewards.totals ?? {}) : [totals ?? []].flat();
  const objects = addComparisons(parts.length > 0 ? parts.map(({ total }) => total) : rows);
  const gaps = describeGaps({
    failed: sum(parts.map(({ failed }) => failed)),
    leftOut: sum(parts.map(({ leftOut }) => leftOut)),
  });
  const headroom = sum(rows.map(({ policy, best }) => policy - best));
  const smaller = rows.filter(({ baseline, policy }) => policy < baseline).length;
  const larger = rows.filter(({ baseline, policy }) => policy > baseline).length;
  const same = rows.length - smaller - larger;
  const changes = { linked: totals?.linked, total: objects };
  const stats = (
    <Stats>
      {cost.figures.map((figure) => {
        const change = changes[figure.key];
        return change ? (
          <CostStat key={figure.key} cost={cost} figure={figure} change={change} />
        ) : (
          <LinkedAtStep key={figure.key} runId={runId} step={rewards.step} rows={rows} />
        );
      })}
      <Stat
        label={`${cost.better} than LLVM's`}
        value={
          <>
            {formatCount(smaller)} <span className="stat-unit">of {plural(rows.length, 'module')}</span>
          </>
        }
        detail={`${formatCount(larger)} ${cost.worse}, ${formatCount(same)} unchanged`}
      />
      <Stat
        label="Headroom"
        help={HEADROOM_HELP}
        value={formatPercent(headroom / (objects.baseline || 1), 2)}
        detail={`${formatNumber(headroom)} ${cost.unit} above the best seen`}
      />
      {cost.byFunction && <CompileTimeStat rows={rows} />}
    </Stats>
  );
  return (
    <>
      {stats}
      {gaps && (
        <Notice tone="warning" title="These totals are not whole">
          {gaps} See the Failures tab.
        </Notice>
      )}
    </>
  );
}

/** A step links each split on its own, and logs only the share saved. */
function LinkedAtStep({ runId, step, rows }: { runId: string; step: number; rows: readonly ModuleRow[] }): ReactNode {
  const columns = useRunMetrics([runId], ['step', 'train_linked', 'validation_linked']).columns[runId];
  const [first, second] = (['train', 'validation'] as const)
    .filter((split) => rows.some((row) => row.split === split))
    .map((split) => {
      const saved = columns?.[`${split}_linked`][columns.step.indexOf(step)];
      return (
        <>
          <Reward value={Number.isFinite(saved) ? saved : undefined} /> <span className="stat-unit">{split}</span>
        </>
      );
    });
  return <Stat label={LINKED.title} help={LINKED.help} value={first} detail={second} />;
}
