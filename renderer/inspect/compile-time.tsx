import type { ReactNode } from 'react';
import type { ModuleRow } from '../../shared/run-records';
import { sum } from '../../shared/statistics';
import { numberColumn } from '../ui/columns';
import type { Column } from '../ui/data-table';
import { formatNumber } from '../ui/format';
import { Stat } from '../ui/stat';

type Timed = Pick<ModuleRow, 'seconds' | 'baselineSeconds'>;

const HELP = "A compile's time with the policy, the channel included, over its time with LLVM's heuristic.";
const SLOW = 2;

function slowdownOf({ seconds, baselineSeconds }: Timed): number | undefined {
  return seconds !== undefined && baselineSeconds ? seconds / baselineSeconds : undefined;
}

function timesText({ seconds = 0, baselineSeconds = 0 }: Timed): string {
  return `${formatNumber(baselineSeconds)} → ${formatNumber(seconds)} s`;
}

export function compileTimeColumn<Row extends Timed>(): Column<Row> {
  const cell = (row: Row): ReactNode => {
    const slowdown = slowdownOf(row);
    if (slowdown === undefined) return <span className="muted">–</span>;
    return (
      <span className={slowdown >= SLOW ? 'bad' : undefined} title={timesText(row)}>
        {slowdown.toFixed(2)}×
      </span>
    );
  };
  return numberColumn<Row>('Time', 66, slowdownOf, { help: HELP, cell });
}

export function CompileTimeStat({ rows }: { rows: readonly Timed[] }): ReactNode {
  const timed = rows.filter((row) => slowdownOf(row) !== undefined);
  const total = {
    seconds: sum(timed.map((row) => row.seconds ?? 0)),
    baselineSeconds: sum(timed.map((row) => row.baselineSeconds ?? 0)),
  };
  const slowdown = slowdownOf(total);
  if (slowdown === undefined) return <Stat label="Compile time" help={HELP} value="–" detail="timed at checkpoints" />;
  return (
    <Stat
      label="Compile time"
      help={HELP}
      value={`${slowdown.toFixed(2)}×`}
      tone={slowdown >= SLOW ? 'bad' : undefined}
      detail={timesText(total)}
    />
  );
}
