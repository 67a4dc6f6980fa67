import type { ReactNode } from 'react';
import type { RunConfig } from '../../shared/run-config';
import type { RunResult } from '../../shared/run-records';
import { type CostTerms, termsOf } from '../app/cost-terms';
import { type Column, DataTable } from '../ui/data-table';
import { formatCount, plural } from '../ui/format';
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
        {resultRows(result, config).map(({ key, label, note, modules, linked, total }) => (
          <SavingStat
            key={key} terms={terms} label={label} score={{ linked: linked.reward, total: total.reward }}
            help={`${terms.saved} over LLVM's heuristic on ${plural(modules, 'module')}, by the checkpoint of step ${result.step}. ${note}`}
          />
        ))}
      </Stats>
      {caveat && <Notice tone="warning">{caveat}</Notice>}
      {result.step === 0 && <Notice>No later step beat the first checkpoint, so the run kept it. More steps or modules may help.</Notice>}
    </section>
  );
}

function costColumns({ format }: CostTerms, size: 'linked' | 'total', name: string): Column<ResultRow>[] {
  const rewardOf = (row: ResultRow): number => row[size].reward;
  return [
    { id: `${size}-baseline`, header: `${name}, LLVM`, value: (row) => row[size].baseline, format, width: 106 },
    { id: `${size}-policy`, header: `${name}, policy`, value: (row) => row[size].policy, format, width: 106 },
    { id: size, header: `${name}, saved`, value: rewardOf, cell: (row) => <Reward value={rewardOf(row)} />, numeric: true, width: 106 },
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

export function ResultTable({ result, config }: ResultProps): ReactNode {
  const terms = termsOf(config.problem);
  return (
    <Panel title="Totals" help={`${terms.noun} under LLVM's heuristic, and under the checkpoint of step ${result.step}.`} flush>
      <DataTable label="Result" rows={resultRows(result, config)} columns={columnsOf(terms)} rowKey={(row) => row.key} csvName="result" height={400} />
    </Panel>
  );
}
