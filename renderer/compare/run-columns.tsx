import type { ReactNode } from 'react';
import { HOLD_OUTS } from '../../shared/hold-out';
import type { RunSummary } from '../../shared/run-summary';
import { Swatch } from '../charts/swatch';
import { numberColumn, textColumn } from '../ui/columns';
import type { Column } from '../ui/data-table';
import { GapMark, Reward } from '../ui/reward';

export const NAME_COLUMN: Column<RunSummary> = {
  header: 'Run',
  least: 230,
  value: (run) => run.name,
  cell: (run) => (
    <>
      <Swatch colour={run.colour} />
      &ensp;{run.name}
    </>
  ),
};

function bestColumn(size: 'linked' | 'total', header: string): Column<RunSummary> {
  const help = 'Saved by the best checkpoint or plan, on the modules or programs that chose it.';
  const cell = ({ best }: RunSummary): ReactNode => (
    <span>
      <Reward value={best?.[size]} />
      <GapMark gaps={best?.gaps} />
    </span>
  );
  return numberColumn(header, 104, (run) => run.best?.[size], { help, cell });
}

const CHOSEN_ON = { validation: 'validation modules', train: 'tuned on', programs: 'tuned on' };

export const BEST_COLUMNS = [
  bestColumn('linked', 'Best, linked'),
  bestColumn('total', 'Best, total'),
  textColumn<RunSummary>('Best is', (run) => run.best && CHOSEN_ON[run.chosenOn], {
    width: 136,
    help: `Validation modules are ${HOLD_OUTS.validation}. What a run was tuned on is not held out.`,
  }),
];
