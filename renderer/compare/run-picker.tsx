import { type ReactNode, useState } from 'react';
import type { RunSummary } from '../../shared/run-summary';
import { useRuns } from '../runs/run-listing';
import { numberColumn, textColumn, timeColumn } from '../ui/columns';
import { type Column, DataTable } from '../ui/data-table';
import { Dialog } from '../ui/dialog';
import { plural } from '../ui/format';
import { Panel } from '../ui/panel';
import { BEST_COLUMNS, NAME_COLUMN } from './run-columns';

const COLUMNS: Column<RunSummary>[] = [
  NAME_COLUMN,
  textColumn('Learner', (run) => run.settings.learner, { width: 90 }),
  numberColumn('Seed', 70, (run) => run.settings.seed, { format: String }),
  ...BEST_COLUMNS,
  { ...timeColumn('Created', (run) => run.status.createdAt), fromWindowWidth: 1100 },
];

interface RunPickerProps {
  chosen: readonly string[];
  onChoose: (ids: string[]) => void;
  onClose: () => void;
}

export function RunPicker({ chosen, onChoose, onClose }: RunPickerProps): ReactNode {
  const runs = useRuns();
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set(chosen));
  const run = (): void => {
    onChoose([...ticked]);
    onClose();
  };
  return (
    <Dialog
      title="Runs to compare"
      wide
      onClose={onClose}
      submit={{ label: `Compare ${plural(ticked.size, 'run')}`, run }}
    >
      <Panel flush>
        <DataTable
          label="Runs"
          rows={runs}
          columns={COLUMNS}
          rowKey={(run) => run.id}
          rowName={(run) => run.name}
          filterable
          height={390}
          selected={ticked}
          onSelectedChange={setTicked}
        />
      </Panel>
    </Dialog>
  );
}
