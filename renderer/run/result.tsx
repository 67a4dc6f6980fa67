import type { ReactNode } from 'react';
import type { Comparison } from '../../shared/reward';
import type { RunConfig } from '../../shared/run-config';
import type { RunResult } from '../../shared/run-records';
import { mean } from '../../shared/statistics';
import { type CostTerms, termsOf } from '../app/cost-terms';
import { rewardColumn } from '../inspect/columns';
import { type Column, DataTable } from '../ui/data-table';
import { formatCount, formatNumber, plural } from '../ui/format';
import { Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { Reward } from '../ui/reward';
import { Stats } from '../ui/stat';
import { caveatOf, type ResultRow, resultRows } from './result-rows';
import { SavingStat } from './saving-stat';

interface ResultProps {
  result: RunResult;
  config: RunConfig;
}

export function ResultStats({ result, config }: ResultProps): ReactNode {
  const terms = termsOf(config.problem);
  const caveat = caveatOf(result);
  return (
    <section className="stack run-result" aria-label="Result">
      <Stats>
        {result.command && (
          <SavingStat terms={terms} label="Command" help="" score={{
            total: mean(result.command.map(({ reward }) => reward)), byCommand: true,
          }} />
        )}
        {resultRows(result, config).map(({ key, label, note, modules, linked, total }) => (
          <SavingStat
            key={key} terms={terms} label={label} score={{ linked: linked.reward, total: total.reward }}
            help={`${terms.saved} on ${plural(modules, 'module')}, by the checkpoint of step ${result.step}. ${note}`}
          />
        ))}
      </Stats>
      {caveat && <Notice tone="warning">{caveat}</Notice>}
      {result.step === 0 && (
        <Notice>No later step beat the first checkpoint, so the run kept it. More steps or modules may help.</Notice>
      )}
    </section>
  );
}

function costColumns({ format }: CostTerms, size: 'linked' | 'total', name: string): Column<ResultRow>[] {
  const rewardOf = (row: ResultRow): number => row[size].reward;
  return [
    { id: `${size}-baseline`, header: `${name}, LLVM`, value: (row) => row[size].baseline, format, width: 106 },
    { id: `${size}-policy`, header: `${name}, policy`, value: (row) => row[size].policy, format, width: 106 },
    {
      id: size, header: `${name}, saved`, value: rewardOf, cell: (row) => <Reward value={rewardOf(row)} />, numeric: true,
      width: 106,
    },
  ];
}

function columnsOf(terms: CostTerms): Column<ResultRow>[] {
  return [
    { id: 'label', header: 'Measured on', value: (row) => row.label },
    { id: 'modules', header: 'Modules', value: (row) => row.modules, format: formatCount, width: 76 },
    ...(terms.isSize ? costColumns(terms, 'linked', 'Linked') : []),
    ...costColumns(terms, 'total', terms.isSize ? 'Objects' : 'Proxy'),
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
  return rows && (
    <Panel title="Reward command" help="What it reported for the whole subset, which is training data." flush>
      <DataTable
        label="Command costs" rows={rows} columns={COMMAND_COLUMNS}
        rowKey={(row) => String(row.cost)} csvName="command" height={400}
      />
    </Panel>
  );
}

export function ResultTable({ result, config }: ResultProps): ReactNode {
  const terms = termsOf(config.problem);
  return (
    <Panel title="Totals" help={`${terms.noun} under LLVM's heuristic, and under the checkpoint of step ${result.step}.`} flush>
      <DataTable
        label="Result" rows={resultRows(result, config)} columns={columnsOf(terms)}
        rowKey={(row) => row.key} csvName="result" height={400}
      />
    </Panel>
  );
}
