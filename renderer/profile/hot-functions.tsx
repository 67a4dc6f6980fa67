import { type ReactNode, useMemo } from 'react';
import { HOLD_OUTS } from '../../shared/hold-out';
import type { Cost } from '../../shared/problems/problem-info';
import { describeCounting, type Executed, type Profile, WITH_CHOICE } from '../../shared/profile';
import type { Comparison } from '../../shared/reward';
import { CostStat } from '../inspect/cost-stats';
import { shortName } from '../inspect/short-name';
import { numberColumn, rewardColumn, textColumn } from '../ui/columns';
import { type Column, DataTable } from '../ui/data-table';
import { formatPercent } from '../ui/format';
import { Warnings } from '../ui/notice';
import { Panel } from '../ui/panel';

function placeColumns<Row extends { name: string; module: string }>(): Column<Row>[] {
  return [
    textColumn('Function', (row) => row.name, { mono: true, cell: (row) => shortName(row.name) }),
    textColumn('Module', (row) => row.module, { mono: true, fromWindowWidth: 1200 }),
  ];
}

const PROFILED_COLUMNS: Column<{ name: string; module: string; estimate: number; share: number }>[] = [
  ...placeColumns<{ name: string; module: string }>(),
  numberColumn('Instructions', 132, (row) => row.estimate, { help: 'Estimated from the profile' }),
  numberColumn('Share', 84, (row) => row.share, { cell: (row) => formatPercent(row.share) }),
];

const EXECUTED_COLUMNS: Column<Executed['functions'][number]>[] = [
  ...placeColumns<{ name: string; module: string }>(),
  textColumn('Choice', (row) => row.choice, { help: "Who decides which range to evict, and the module's options" }),
  numberColumn('LLVM', 120, (row) => row.baseline, { help: 'Executed instructions' }),
  numberColumn('Policy', 120, (row) => row.policy, { help: 'Executed instructions' }),
  rewardColumn('Saved', 84, (row) => row.reward),
];

export function ProfiledFunctions({ profile: { modules, estimate } }: { profile: Profile }): ReactNode {
  const rows = useMemo(
    () =>
      modules
        .flatMap(({ name, functions }) =>
          functions.map((each) => ({ ...each, module: name, share: each.estimate / estimate })),
        )
        .sort((a, b) => b.estimate - a.estimate),
    [modules, estimate],
  );
  return (
    <Panel title="Hot functions" flush>
      <DataTable
        label="Hot functions"
        rows={rows}
        columns={PROFILED_COLUMNS}
        filterable
        csvName="profile"
        height={460}
      />
    </Panel>
  );
}

export function ExecutedPanel({ executed }: { executed?: Executed }): ReactNode {
  return (
    executed && (
      <>
        <Warnings texts={executed.notes} />
        <Panel title="Hot functions" help={`Their instructions before and after, ${describeCounting(executed)}.`} flush>
          <DataTable
            label="Hot functions"
            rows={executed.functions}
            columns={EXECUTED_COLUMNS}
            filterable
            csvName="hot-functions"
            height={300}
          />
        </Panel>
      </>
    )
  );
}

/** For a row of `Stats`: what a policy's choice by function comes to, where it has one. */
export function ChoiceStats({
  cost,
  report: { executed, chosen },
}: {
  cost: Cost;
  report: { executed?: Executed; chosen?: Comparison & { split?: string } };
}): ReactNode {
  const split = chosen?.split ? `, ${chosen.split} modules` : '';
  return (
    <>
      {executed && (
        <CostStat
          cost={cost}
          figure={{
            title: `Whole program, ${executed.counted ? 'counted' : 'estimated'}`,
            help: `Its executed instructions, ${describeCounting(executed)}. The figure is ${HOLD_OUTS.executed}.`,
          }}
          change={executed.total}
        />
      )}
      {chosen && (
        <CostStat
          cost={cost}
          figure={{
            title: `As built${split}`,
            help: `${cost.noun} ${WITH_CHOICE}. That is how "whittle cc" compiles.`,
          }}
          change={chosen}
        />
      )}
    </>
  );
}
