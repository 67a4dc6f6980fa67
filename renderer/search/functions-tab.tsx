import { type ReactNode, useMemo } from 'react';
import type { NamedFunction, PlanInspection } from '../../shared/plan-report';
import type { RunSummary } from '../../shared/run-summary';
import { sum } from '../../shared/statistics';
import { formatGrowth } from '../app/cost-format';
import type { PlanPlace } from '../app/navigation';
import { growthColumn } from '../inspect/columns';
import { shortName } from '../inspect/short-name';
import { ProgramSizesPanel } from '../programs/program-sizes';
import { useLiveCall } from '../runs/use-live-call';
import { numberColumn, textColumn } from '../ui/columns';
import { type Column, DataTable } from '../ui/data-table';
import { Loading } from '../ui/empty-state';
import { ErrorNotice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { useByWindowWidth } from '../ui/window-width';
import { FunctionPanel } from './function-panel';
import { NoPlan } from './no-plan';
import './search.css';

interface FunctionsTabProps {
  run: RunSummary;
  place: PlanPlace;
  onOpen: (place: PlanPlace) => void;
}

const BYTES_HELP = 'Bytes of code, tables and unwind records. Functions that the linker folded share theirs evenly.';

function growthOf({ baseline, policy }: NamedFunction): number {
  return policy - baseline;
}

function fateOf(change: NamedFunction): string {
  if (change.policy === 0) return 'removed';
  if (change.baseline === 0) return 'new';
  return growthOf(change) < 0 ? 'smaller' : 'larger';
}

const FUNCTION_COLUMNS: Column<NamedFunction>[] = [
  textColumn('Function', (row) => row.name, { mono: true, cell: (row) => shortName(row.name) }),
  textColumn('Now', fateOf, { width: 80, help: 'Removed: the program no longer has it. New: only the plan has it.' }),
  numberColumn('Plain', 68, (row) => row.baseline, { help: BYTES_HELP }),
  numberColumn('Tuned', 68, (row) => row.policy, { help: BYTES_HELP }),
  growthColumn('Change', growthOf),
  numberColumn('Decisions', 92, (row) => row.decisions.length, { help: 'About it, or about what it calls' }),
];

const OPTION_COLUMNS: Column<PlanInspection['options'][number]>[] = [
  textColumn('Module or program', (row) => row.name, { mono: true }),
  textColumn('Stage', (row) => (row.isLink ? 'link' : 'compile'), { width: 80 }),
  textColumn('Options', (row) => row.options.join(' '), { mono: true, grow: 2 }),
];

export function FunctionsTab({ run, ...opening }: FunctionsTabProps): ReactNode {
  const { data: plan, error, reload } = useLiveCall('inspect.plan', { runId: run.id }, run);
  if (plan) return <PlanChanges plan={plan} {...opening} />;
  if (error) return <ErrorNotice error={error} onRetry={reload} />;
  return run.status.step < 0 ? <NoPlan run={run} /> : <Loading />;
}

function PlanChanges({ plan, place, onOpen }: Omit<FunctionsTabProps, 'run'> & { plan: PlanInspection }): ReactNode {
  const {
    name: program,
    baseline,
    policy,
  } = plan.programs.find(({ name }) => name === place.program) ?? plan.programs[0];
  const functions = useMemo(
    () => plan.functions.filter((change) => change.program === program).sort((a, b) => growthOf(a) - growthOf(b)),
    [plan, program],
  );
  // In a narrow window the open function lies below the table, and must stay in sight.
  const height = useByWindowWidth((width) => (width < 1200 ? 240 : 450));
  const symbol = place.symbol ?? functions.at(0)?.symbol;
  const inFunctions = sum(functions.map(growthOf));
  const help =
    `${formatGrowth(inFunctions)} bytes in these functions, and ` +
    `${formatGrowth(policy - baseline - inFunctions)} in data, padding and the linker's tables.`;
  return (
    <>
      {plan.programs.length > 1 && (
        <ProgramSizesPanel
          report={plan}
          tuned
          currentKey={program}
          onOpen={({ name }) => onOpen({ program: name, symbol: undefined })}
        />
      )}
      <div className="search-columns">
        <Panel title={`What changed in ${program}`} help={help} flush>
          <DataTable
            label="Changed functions"
            rows={functions}
            columns={FUNCTION_COLUMNS}
            rowKey={(row) => row.symbol}
            currentKey={symbol}
            onOpen={(row) => onOpen({ program, symbol: row.symbol })}
            initialSort={{ header: 'Change' }}
            filterable
            csvName="functions"
            height={height}
            empty="The best plan so far changes no function."
          />
        </Panel>
        {symbol !== undefined && (
          <FunctionPanel
            symbol={symbol}
            program={program}
            functions={functions}
            options={plan.options}
            onOpen={(next) => onOpen({ program, symbol: next })}
          />
        )}
      </div>
      <Panel
        title="Options"
        help="What the plan adds to each compile and link. They bear on all of its functions."
        flush
      >
        <DataTable
          label="Options"
          rows={plan.options}
          columns={OPTION_COLUMNS}
          filterable
          csvName="options"
          height={240}
          empty="The best plan so far has no options."
        />
      </Panel>
    </>
  );
}
