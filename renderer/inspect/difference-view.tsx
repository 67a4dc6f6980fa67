import { type ReactNode, useState } from 'react';
import type { ModuleDifference } from '../../shared/inspection';
import type { Cost } from '../../shared/problems/problem-info';
import { sum } from '../../shared/statistics';
import { formatChange, formatGrowth } from '../app/cost-format';
import { plural } from '../ui/format';
import { Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { AssemblyView, type Sides } from './assembly-view';
import { growthTone } from './columns';
import { FunctionTable, growthOf } from './function-table';

interface DifferenceViewProps extends Sides {
  cost: Cost;
  difference: ModuleDifference;

  /** The symbol of the function to show first, if it changed. */
  first?: string;
}

/** Two compiles of a module: the change in cost, the functions that differ, and the assembly of one of them. */
export function DifferenceView({ cost, difference, before, after, first }: DifferenceViewProps): ReactNode {
  const { functions } = difference;
  const [symbol, setSymbol] = useState(first);
  const open = functions.find((change) => change.symbol === symbol) ?? functions.at(0);
  const growth = difference.after - difference.before;
  const outside = Math.round(growth - sum(functions.map(growthOf)));
  return (
    <>
      <div className="row inspect-verdict" role="status">
        <span className={`stat-value ${growthTone(growth) ?? ''}`}>
          {formatGrowth(growth)} {cost.unit}
        </span>
        <span className="muted">
          The module: {formatChange(cost, difference.before, difference.after)}. {plural(functions.length, 'function')}{' '}
          changed.
          {outside !== 0 && ` Unwind tables, constants and padding: ${formatGrowth(outside)}.`}
        </span>
      </div>
      {!open && <Notice>Both compiles give the same code.</Notice>}
      {open && (
        <Panel flush>
          <FunctionTable
            cost={cost}
            rows={functions}
            before={before}
            after={after}
            height={135}
            open={open}
            onOpen={(row) => setSymbol(row.symbol)}
          />
        </Panel>
      )}
      {open?.assembly && <AssemblyView key={open.symbol} rows={open.assembly} before={before} after={after} />}
      {open && !open.assembly && (
        <Notice>Assembly is shown for the functions whose instructions changed the most.</Notice>
      )}
    </>
  );
}
