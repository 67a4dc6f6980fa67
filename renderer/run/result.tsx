import type { ReactNode } from 'react';
import { describeGaps, describeScope } from '../../shared/coverage';
import { unknownAncestors } from '../../shared/model-card';
import type { Cost, Figure } from '../../shared/problems/problem-info';
import { costOf } from '../../shared/problems/registry';
import type { Comparison } from '../../shared/reward';
import type { RunConfig } from '../../shared/run-config';
import type { RunResult, RunSetup } from '../../shared/run-records';
import { mean } from '../../shared/statistics';
import { rewardColumn } from '../inspect/columns';
import { ProgramNotes, ProgramsStat } from '../programs/program-sizes';
import { type Column, DataTable } from '../ui/data-table';
import { folderName, formatCount, formatNumber } from '../ui/format';
import { Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { Reward } from '../ui/reward';
import { Stats } from '../ui/stat';
import { caveatOf, type ResultRow, resultRows } from './result-rows';
import { SavingStat, scoreOf } from './saving-stat';

interface ResultProps {
  result: RunResult;
  config: RunConfig;
}

export function ResultStats({ result, config, setup }: ResultProps & { setup?: RunSetup }): ReactNode {
  const cost = costOf(config.problem);
  const [caveat, gaps, failure] = [caveatOf(result), describeGaps(result.all), result.failures.at(0)];
  return (
    <section className="stack run-result" aria-label="Result">
      <Stats>
        <ProgramsStat report={result} tuned />
        {result.command && (
          <SavingStat
            cost={cost}
            label="Command"
            help=""
            score={{
              total: mean(result.command.map(({ reward }) => reward)),
              byCommand: true,
            }}
          />
        )}
        {resultRows(result, config).map((row) => (
          <SavingStat
            key={row.key}
            cost={cost}
            label={row.unsampled > 0 ? `${row.label}, sample` : row.label}
            score={scoreOf(row)}
            help={`${cost.saved} on ${describeScope(row)}, by the checkpoint of step ${result.step}. ${row.note}`}
          />
        ))}
      </Stats>
      <ProgramNotes report={result} />
      {gaps && (
        <Notice tone="warning" title="These figures are not whole">
          {gaps} {failure && `One is ${failure.name} (${failure.split}): ${failure.reason}.`} See the Failures tab.
        </Notice>
      )}
      {caveat && <Notice tone="warning">{caveat}</Notice>}
      {config.initialPolicy !== undefined && !setup?.knowsAncestors && (
        <Notice tone="warning">{unknownAncestors(folderName(config.initialPolicy))}</Notice>
      )}
      {result.step === 0 && (
        <Notice>No later step beat the first checkpoint, so the run kept it. More steps or modules may help.</Notice>
      )}
    </section>
  );
}

function costColumns({ key: size, name }: Figure): Column<ResultRow>[] {
  const rewardOf = (row: ResultRow): number => row[size].reward;
  return [
    {
      id: `${size}-baseline`,
      header: `${name}, LLVM`,
      value: (row) => row[size].baseline,
      format: formatNumber,
      width: 106,
    },
    {
      id: `${size}-policy`,
      header: `${name}, policy`,
      value: (row) => row[size].policy,
      format: formatNumber,
      width: 106,
    },
    {
      id: size,
      header: `${name}, saved`,
      value: rewardOf,
      cell: (row) => <Reward value={rewardOf(row)} />,
      numeric: true,
      width: 106,
    },
  ];
}

const GAP_COLUMNS = [
  { id: 'unsampled', header: 'Unsampled', help: 'Modules outside the sample that was measured' },
  { id: 'failed', header: 'Failed', help: 'Modules that failed under the policy, and count as no saving' },
  { id: 'leftOut', header: 'Left out', help: 'Modules that could not be measured' },
] as const;

function columnsOf(cost: Cost, { all }: RunResult): Column<ResultRow>[] {
  return [
    { id: 'label', header: 'Measured on', value: (row) => row.label },
    { id: 'modules', header: 'Modules', value: (row) => row.modules, format: formatCount, width: 76 },
    ...GAP_COLUMNS.filter(({ id }) => all[id] > 0).map((gap) => ({
      ...gap,
      value: (row: ResultRow) => row[gap.id],
      format: formatCount,
      width: 84,
    })),
    ...cost.figures.flatMap(costColumns),
  ];
}

const COMMAND_COLUMNS: Column<Comparison & { cost: number }>[] = [
  { id: 'cost', header: 'Cost', help: 'One for each trace, or a single one', value: (row) => `Cost ${row.cost}` },
  { id: 'baseline', header: 'LLVM', value: (row) => row.baseline, format: formatNumber, width: 160 },
  { id: 'policy', header: 'Policy', value: (row) => row.policy, format: formatNumber, width: 160 },
  rewardColumn({ id: 'reward', header: 'Saved', width: 106 }, (row) => row.reward),
];

export function CommandTable({ result }: Pick<ResultProps, 'result'>): ReactNode {
  const rows = result.command?.map((comparison, index) => ({ ...comparison, cost: index + 1 }));
  return (
    rows && (
      <Panel title="Reward command" help="What it reported for the whole subset, which is training data." flush>
        <DataTable
          label="Command costs"
          rows={rows}
          columns={COMMAND_COLUMNS}
          rowKey={(row) => String(row.cost)}
          csvName="command"
          height={400}
        />
      </Panel>
    )
  );
}

export function ResultTable({ result, config }: ResultProps): ReactNode {
  const cost = costOf(config.problem);
  return (
    <Panel
      title="Totals"
      flush
      help={`${cost.noun} under LLVM's heuristic, and under the checkpoint of step ${result.step}. ${cost.figures[0].help}`}
    >
      <DataTable
        label="Result"
        rows={resultRows(result, config)}
        columns={columnsOf(cost, result)}
        rowKey={(row) => row.key}
        csvName="result"
        height={400}
      />
    </Panel>
  );
}
