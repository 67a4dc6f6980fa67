import { type ReactNode, useMemo, useState } from 'react';
import { describeScope } from '../../shared/coverage';
import type { PolicyComparison } from '../../shared/inspection';
import type { Cost } from '../../shared/problems/problem-info';
import { costOf } from '../../shared/problems/registry';
import { rewardOf, type Totals } from '../../shared/reward';
import { type RunSummary, scoreOfTotals } from '../../shared/run-summary';
import { sum } from '../../shared/statistics';
import { formatGrowth } from '../app/cost-format';
import { SavingStat } from '../run/saving-stat';
import { numberColumn, rewardColumn, whenWide } from '../ui/columns';
import { type Column, DataTable } from '../ui/data-table';
import { Dialog } from '../ui/dialog';
import { formatCount, plural } from '../ui/format';
import { Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { Stat, Stats } from '../ui/stat';
import { useStable } from '../ui/use-stable';
import { growthColumn, growthTone, moduleColumns } from './columns';
import { DifferenceView } from './difference-view';
import { moduleLabel } from './module-names';
import { useSplit } from './use-split';
import { useWork } from './use-work';

/** Two policy folders, and the run whose modules they are compared on. */
export interface PolicyPair {
  runId: string;
  a: string;
  b: string;
}

type Row = PolicyComparison['rows'][number] & { label: string };

function columnsOf(cost: Cost): Column<Row>[] {
  return [
    ...moduleColumns<Row>(cost),
    numberColumn('A', 80, (row) => row.a, { help: cost.noun }),
    numberColumn('B', 80, (row) => row.b, { help: cost.noun }),
    growthColumn('B − A', (row) => row.b - row.a, 'Below zero, B is better'),
    ...whenWide([
      rewardColumn<Row>("A's reward", 96, (row) => rewardOf(row.baseline, row.a)),
      rewardColumn<Row>("B's reward", 96, (row) => rewardOf(row.baseline, row.b)),
    ]),
  ];
}

interface ModuleDialogProps {
  cost: Cost;
  pair: PolicyPair;
  row: Row;
  onClose: () => void;
}

function ModuleDialog({ cost, pair, row, onClose }: ModuleDialogProps): ReactNode {
  const module = { corpus: row.corpus, name: row.name };
  const { data, standIn } = useWork('inspect.compareModule', { ...pair, module });
  return (
    <Dialog wide title={row.label} description="From policy A to policy B." onClose={onClose}>
      {data ? <DifferenceView cost={cost} difference={data} before="A" after="B" /> : standIn}
    </Dialog>
  );
}

interface PolicyDiffProps {
  run: RunSummary;
  pair: PolicyPair;
}

function Comparison({ run, pair, comparison }: PolicyDiffProps & { comparison: PolicyComparison }): ReactNode {
  const cost = costOf(run.settings);
  const corpora = useStable(run.corpora);
  const columns = useMemo(() => columnsOf(cost), [cost]);
  const all = useMemo(
    () =>
      comparison.rows
        .map((row) => ({ ...row, label: moduleLabel(row, corpora) }))
        .sort((x, y) => Math.abs(y.b - y.a) - Math.abs(x.b - x.a)),
    [comparison, corpora],
  );
  const { rows, picker } = useSplit(all);
  const [open, setOpen] = useState<Row>();
  const growth = sum(rows.map(({ a, b }) => b - a));
  const [aWins, bWins] = [rows.filter(({ a, b }) => a < b).length, rows.filter(({ a, b }) => b < a).length];
  const saving = (side: string, totals: Totals): ReactNode => (
    <SavingStat
      cost={cost}
      label={`${side}, on ${describeScope(totals)}`}
      score={scoreOfTotals(totals, cost)}
      help={`${cost.saved} over LLVM's heuristic, training modules included.`}
    />
  );
  const [failure] = comparison.failures;
  return (
    <>
      <Stats>
        {saving('A', comparison.a)}
        {saving('B', comparison.b)}
        <Stat
          label="B − A"
          value={formatGrowth(growth)}
          tone={growthTone(growth)}
          detail={`${cost.unit}, over ${plural(rows.length, 'module')}`}
        />
        <Stat
          label="B is better on"
          value={plural(bWins, 'module')}
          detail={`A on ${formatCount(aWins)}, equal on ${formatCount(rows.length - aWins - bWins)}`}
        />
      </Stats>
      {failure && (
        <Notice tone="warning">
          The table lacks {plural(comparison.failures.length, 'module')}, such as {failure.name}: {failure.reason}.
        </Notice>
      )}
      <Panel flush grow>
        <DataTable
          label="Modules"
          rows={rows}
          columns={columns}

          onOpen={setOpen}
          filterable
          toolbar={picker}
          csvName="policies"
        />
      </Panel>
      {open && <ModuleDialog cost={cost} pair={pair} row={open} onClose={() => setOpen(undefined)} />}
    </>
  );
}

export function PolicyDiff({ run, pair }: PolicyDiffProps): ReactNode {
  const { data, standIn } = useWork('inspect.comparePolicies', pair);
  return data ? <Comparison run={run} pair={pair} comparison={data} /> : standIn;
}
