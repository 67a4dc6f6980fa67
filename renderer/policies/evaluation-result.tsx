import { type ReactNode, useMemo } from 'react';
import type { PolicyEvaluation } from '../../shared/policy-listing';
import type { Comparison } from '../../shared/reward';
import { CodeBlock, Command } from '../ui/command';
import { type Column, DataTable } from '../ui/data-table';
import { Disclosure } from '../ui/disclosure';
import { formatCount, formatPercent, plural } from '../ui/format';
import { Histogram } from '../ui/histogram';
import { Panel } from '../ui/panel';
import { Reward } from '../ui/reward';
import { Stat, Stats } from '../ui/stat';

type Row = PolicyEvaluation['modules'][number];

const MOST_FAILURES_SHOWN = 50;

const COLUMNS: Column<Row>[] = [
  { id: 'name', header: 'Module', mono: true, value: ({ name }) => name },
  { id: 'baseline', header: 'Baseline (B)', width: 108, format: formatCount, value: ({ baseline }) => baseline },
  { id: 'policy', header: 'Policy (B)', width: 92, format: formatCount, value: ({ policy }) => policy },
  { id: 'reward', header: 'Saved', width: 84, numeric: true, value: ({ reward }) => reward, cell: ({ reward }) => <Reward value={reward} /> },
];

function bytes({ baseline, policy }: Comparison): string {
  return `${formatCount(baseline)} → ${formatCount(policy)} bytes`;
}

export function EvaluationResult({ corpus, evaluation }: { corpus: string; evaluation: PolicyEvaluation }): ReactNode {
  const { modules, total, linked, failures } = evaluation;
  const rewards = useMemo(() => modules.map(({ reward }) => reward), [modules]);
  const worst = modules.reduce((low, row) => (row.reward < low.reward ? row : low));
  const larger = rewards.filter((reward) => reward < 0).length;
  return (
    <>
      <Stats>
        <Stat label="Saved, objects" value={<Reward value={total.reward} />} detail={bytes(total)} help="The sum of the object files." />
        <Stat label="Saved, linked" value={<Reward value={linked.reward} />} detail={bytes(linked)} help="Once duplicate inline functions merge." />
        <Stat
          label="Smaller modules" value={`${formatCount(rewards.filter((reward) => reward > 0).length)} of ${formatCount(modules.length)}`}
          detail={`${formatCount(larger)} larger`}
        />
        <Stat
          label="Worst regression" value={larger > 0 ? <Reward value={worst.reward} /> : 'None'}
          detail={larger > 0 && <div className="truncate" title={worst.name}>{worst.name}</div>}
        />
      </Stats>
      {failures.length > 0 && <Failures failures={failures} />}
      <div className="policy-columns">
        <Panel title="Modules" help={<div className="truncate" title={corpus}>{corpus}</div>} flush>
          <DataTable
            label="Evaluated modules" rows={modules} columns={COLUMNS} rowKey={({ name }) => name} initialSort={{ id: 'reward' }}
            filterable csvName="evaluation" height={332}
          />
        </Panel>
        <Panel title="Spread" help="The dashed line is LLVM's heuristic.">
          <Histogram values={rewards} label="Bytes saved" format={(share) => formatPercent(share)} signed height={220} />
        </Panel>
      </div>
    </>
  );
}

function Failures({ failures }: Pick<PolicyEvaluation, 'failures'>): ReactNode {
  const more = failures.length > MOST_FAILURES_SHOWN ? ` The first ${MOST_FAILURES_SHOWN} are here; "whittle evaluate" lists them all.` : '';
  return (
    <Panel title={`${plural(failures.length, 'module')} left out`} help={`The totals do not count a module that could not be compiled.${more}`}>
      {failures.slice(0, MOST_FAILURES_SHOWN).map(({ name, reason, stderr, reproducer }) => (
        <Disclosure key={name} summary={name}>
          <p>{reason}</p>
          {stderr && <CodeBlock label={`clang's messages for ${name}`} text={stderr} />}
          {reproducer && <Command label={`the command that reproduces ${name}`} text={reproducer} />}
        </Disclosure>
      ))}
    </Panel>
  );
}
