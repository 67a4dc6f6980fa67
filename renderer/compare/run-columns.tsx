import type { RunSummary } from '../../shared/run-summary';
import { Swatch } from '../charts/swatch';
import type { Column } from '../ui/data-table';
import { GapMark, Reward } from '../ui/reward';

export const NAME_COLUMN: Column<RunSummary> = {
  id: 'name',
  header: 'Run',
  least: 180,
  value: (run) => run.name,
  cell: (run) => (
    <>
      <Swatch colour={run.colour} />
      &ensp;{run.name}
    </>
  ),
};

function bestColumn(size: 'linked' | 'total', header: string): Column<RunSummary> {
  const help = 'Saved by the best checkpoint, on the modules that chose it.';
  return {
    id: size,
    header,
    help,
    numeric: true,
    value: (run) => run.best?.[size],
    cell: (run) => (
      <span>
        <Reward value={run.best?.[size]} />
        <GapMark gaps={run.best?.gaps} />
      </span>
    ),
  };
}

export const BEST_COLUMNS = [bestColumn('linked', 'Best, linked'), bestColumn('total', 'Best, total')];
