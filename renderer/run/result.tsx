import type { ReactNode } from 'react';
import { describeGaps, describeScope } from '../../shared/coverage';
import { HOLD_OUTS, notesOnMoved } from '../../shared/hold-out';
import { unknownAncestors } from '../../shared/model-card';
import type { Cost, Figure } from '../../shared/problems/problem-info';
import { costOf } from '../../shared/problems/registry';
import { PROGRAMS_HELP } from '../../shared/program-sizes';
import { addComparisons, type Comparison } from '../../shared/reward';
import type { RunConfig } from '../../shared/run-config';
import type { RunResult, RunSetup } from '../../shared/run-records';
import { scoreOfTotals } from '../../shared/run-summary';
import { BYTES } from '../../shared/size-cost';
import { mean } from '../../shared/statistics';
import { notesOn } from '../../shared/test-projects';
import { CostStat } from '../inspect/cost-stats';
import { ChoiceStats } from '../profile/hot-functions';
import { ProgramNotes, ProgramsStat, unlikeTheLinks } from '../programs/program-sizes';
import { numberColumn, rewardColumn, textColumn, whenWide } from '../ui/columns';
import { type Column, DataTable } from '../ui/data-table';
import { folderName } from '../ui/format';
import { Notice, Warnings } from '../ui/notice';
import { Panel } from '../ui/panel';
import { Stats } from '../ui/stat';
import { caveatOf, type ResultRow, resultRows } from './result-rows';
import { SavingStat } from './saving-stat';

interface ResultProps {
  result: RunResult;
  config: RunConfig;
}

export function ResultStats({ result, config, setup }: ResultProps & { setup?: RunSetup }): ReactNode {
  const cost = costOf(config);
  const [caveat, gaps, failure] = [caveatOf(result), describeGaps(result.all), result.failures.at(0)];
  const rows = resultRows(result, config);
  const isProject = ({ holdOut }: ResultRow): boolean => holdOut === HOLD_OUTS.testProjects;
  const statOf = (row: ResultRow): ReactNode =>
    row.programs && !cost.byFunction ? (
      <CostStat
        key={row.key}
        cost={BYTES}
        figure={{ title: row.label, help: `${PROGRAMS_HELP} ${row.note}` }}
        change={addComparisons(row.programs)}
      />
    ) : (
      <SavingStat
        key={row.key}
        cost={cost}
        label={row.unsampled > 0 ? `${row.label}, sample` : row.label}
        score={scoreOfTotals(row, cost)}
        help={`${cost.saved} on ${describeScope(row)}, by the checkpoint of step ${result.step}. ${row.note}`}
      />
    );
  return (
    <section className="stack run-result" aria-label="Result">
      {result.testProjects && <Stats>{rows.filter(isProject).map(statOf)}</Stats>}
      <Stats>
        <ProgramsStat report={result} tuned />
        <ChoiceStats cost={cost} report={result} />
        {result.command && (
          <SavingStat
            cost={cost}
            label="Command"
            help=""
            score={{ total: mean(result.command.map(({ reward }) => reward)), byCommand: true }}
          />
        )}
        {!result.executed && rows.filter((row) => !isProject(row)).map(statOf)}
      </Stats>
      <ProgramNotes report={result} />
      <Warnings texts={notesOn(result.testProjects)} />
      {gaps && (
        <Notice tone="warning" title="These figures are not whole">
          {gaps} {failure && `One is ${failure.name} (${failure.split}): ${failure.reason}.`} See the Failures tab.
        </Notice>
      )}
      {config.profiled && !result.executed && (
        <Notice tone="warning" title="This policy has no score">
          The workload went wrong in its last run under it, so do not ship it. See the Failures tab.
        </Notice>
      )}
      {caveat && !config.profiled && <Notice tone="warning">{caveat}</Notice>}
      {config.initialPolicy !== undefined && !setup?.knowsAncestors && (
        <Notice tone="warning">{unknownAncestors(folderName(config.initialPolicy))}</Notice>
      )}
      <Warnings texts={notesOnMoved(config.trainOn)} />
      {result.step === 0 && (
        <Notice>No later step beat the first checkpoint, so the run kept it. More steps or modules may help.</Notice>
      )}
    </section>
  );
}

function costColumns({ key: size, name }: Figure, index: number): Column<ResultRow>[] {
  const costs: Column<ResultRow>[] = [
    numberColumn(`${name}, LLVM`, 106, (row) => row[size].baseline),
    numberColumn(`${name}, policy`, 106, (row) => row[size].policy),
  ];
  return [
    ...(index > 0 ? whenWide(costs, 1200) : costs),
    rewardColumn(`${name}, saved`, 106, (row) => row[size].reward),
  ];
}

const GAP_COLUMNS = [
  { key: 'unsampled', header: 'Unsampled', help: 'Modules outside the sample that was measured' },
  { key: 'failed', header: 'Failed', help: 'Modules that failed under the policy, and count as no saving' },
  { key: 'leftOut', header: 'Left out', help: 'Modules that could not be measured' },
] as const;

function columnsOf(cost: Cost, { all }: RunResult): Column<ResultRow>[] {
  return [
    textColumn('Measured on', (row) => row.label),
    textColumn('Hold-out', (row) => row.holdOut, { fromWindowWidth: 1380 }),
    numberColumn('Modules', 76, (row) => row.modules),
    ...GAP_COLUMNS.filter(({ key }) => all[key] > 0).map(({ key, header, help }) =>
      numberColumn<ResultRow>(header, 84, (row) => row[key], { help }),
    ),
    ...cost.figures.flatMap(costColumns),
  ];
}

const COMMAND_COLUMNS: Column<Comparison & { cost: number }>[] = [
  textColumn('Cost', (row) => `Cost ${row.cost}`, { help: 'One for each trace, or a single one' }),
  numberColumn('LLVM', 160, (row) => row.baseline),
  numberColumn('Policy', 160, (row) => row.policy),
  rewardColumn('Saved', 106, (row) => row.reward),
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

          csvName="command"
          height={400}
        />
      </Panel>
    )
  );
}

export function ResultTable({ result, config }: ResultProps): ReactNode {
  const cost = costOf(config);
  return (
    <Panel
      title="Totals"
      flush
      help={`${cost.noun} under LLVM's heuristic, and under the checkpoint of step ${result.step}. ${cost.figures[0].help}${unlikeTheLinks(result)}`}
    >
      <DataTable
        label="Result"
        rows={resultRows(result, config)}
        columns={columnsOf(cost, result)}

        csvName="result"
        height={400}
      />
    </Panel>
  );
}
