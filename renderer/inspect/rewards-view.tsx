import { X } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { Cost } from '../../shared/problems/problem-info';
import { costOf } from '../../shared/problems/registry';
import { Button } from '../ui/button';
import { numberColumn, rewardColumn } from '../ui/columns';
import { type Column, DataTable } from '../ui/data-table';
import { formatPercent } from '../ui/format';
import { Histogram } from '../ui/histogram';
import { Panel } from '../ui/panel';
import { moduleColumns } from './columns';
import { compileTimeColumn } from './compile-time';
import { HEADROOM_HELP, RewardStats } from './reward-stats';
import { type LabelledRow, type RewardsProps, StepBar } from './use-rewards';
import { useSplit } from './use-split';
import { WorstRegressions } from './worst-regressions';

function columnsOf(cost: Cost): Column<LabelledRow>[] {
  return [
    ...moduleColumns<LabelledRow>(cost),
    numberColumn('Policy', 72, (row) => row.policy, { help: `${cost.noun} under the policy` }),
    rewardColumn('Reward', 84, (row) => row.reward, 'The share of the baseline that the policy saves'),
    numberColumn('Headroom', 86, (row) => row.policy - row.best, { help: HEADROOM_HELP }),
    ...(cost.byFunction ? [compileTimeColumn<LabelledRow>()] : []),
  ];
}

export function RewardsView(props: RewardsProps): ReactNode {
  const { run, rewards, onOpen } = props;
  const cost = costOf(run.settings);
  const columns = useMemo(() => columnsOf(cost), [cost]);
  const { split, rows, picker } = useSplit(rewards.rows);
  const [range, setRange] = useState<[low: number, high: number]>();
  const inRange = useMemo(
    () => (range ? rows.filter(({ reward }) => reward >= range[0] && reward < range[1]) : rows),
    [rows, range],
  );
  const values = useMemo(() => rows.map(({ reward }) => reward), [rows]);
  const highlighted = useMemo(() => range && inRange.map(({ reward }) => reward), [range, inRange]);
  const clearRange = range && (
    <Button size="small" icon={X} title="Show every reward" onClick={() => setRange(undefined)}>
      {formatPercent(range[0])} to {formatPercent(range[1])}
    </Button>
  );
  return (
    <>
      <StepBar {...props} picker={picker} />
      <RewardStats runId={run.id} cost={cost} rewards={rewards} split={split} rows={rows} />
      <div className="inspect-beside">
        <Panel flush grow>
          <DataTable
            label="Modules"
            rows={inRange}
            columns={columns}

            onOpen={onOpen}
            filterable
            toolbar={clearRange}
            initialSort={{ header: 'Reward' }}
            csvName={`${run.name} modules ${rewards.isFinal ? 'final' : `step ${rewards.step}`}`}
          />
        </Panel>
        <div className="stack">
          <Panel title="Rewards" className="inspect-chart">
            <Histogram
              values={values}
              highlighted={highlighted}
              label={cost.saved}
              signed
              height={150}
              format={(share) => formatPercent(share)}
              onPick={(low, high) => setRange([low, high])}
            />
          </Panel>
          <WorstRegressions rows={rows} onOpen={onOpen} />
        </div>
      </div>
    </>
  );
}
