import type { ReactNode } from 'react';
import { KIND_TITLES, LINKER_TITLES, LTO_TITLES, type ProgramListing, type ProgramListings } from '../../shared/corpus';
import { numberColumn, textColumn } from '../ui/columns';
import { type Column, DataTable } from '../ui/data-table';
import { formatCount } from '../ui/format';
import { Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import type { GridProps } from '../ui/table-grid';

const PROBLEMS_SHOWN = 5;

const COLUMNS: Column<ProgramListing>[] = [
  textColumn('Program', (row) => row.name, { mono: true }),
  textColumn('Kind', (row) => KIND_TITLES[row.kind], { width: 120, fromWindowWidth: 1100 }),
  textColumn('LTO', (row) => LTO_TITLES[row.lto], { width: 88 }),
  textColumn('Linker', (row) => LINKER_TITLES[row.linker], { width: 80 }),
  numberColumn('Text', 100, (row) => row.text, { help: 'Bytes of code and read-only data, as the build linked it' }),
  numberColumn('Modules', 88, (row) => row.modules.length),
  numberColumn('Other inputs', 108, (row) => row.copiedInputs.length, {
    help: 'Files of the link that are not modules, and so stay as they are',
    cell: ({ copiedInputs }) => <span title={copiedInputs.join('\n')}>{formatCount(copiedInputs.length)}</span>,
  }),
];

interface ProgramsPanelProps extends Pick<GridProps<ProgramListing>, 'selected' | 'onSelectedChange'> {
  listing: ProgramListings;
  help?: string;
  actions?: ReactNode;
}

/** The programs of a recorded build, and the cause for each that cannot be linked again. Nothing for any other corpus. */
export function ProgramsPanel({
  listing: { programs, programProblems },
  help = 'What the recorded build links. A search makes their real size smaller.',
  actions,
  ...ticks
}: ProgramsPanelProps): ReactNode {
  const unshown = programProblems.length - PROBLEMS_SHOWN;
  return (
    <>
      {programProblems.slice(0, PROBLEMS_SHOWN).map(({ name, reason }) => (
        <Notice key={name} tone="warning">
          The program {name} cannot be linked again: {reason}.
        </Notice>
      ))}
      {unshown > 0 && (
        <Notice tone="warning">Nor can {formatCount(unshown)} more. "whittle corpus scan" lists them all.</Notice>
      )}
      {programs.length > 0 && (
        <Panel title="Programs" help={help} actions={actions} flush>
          <DataTable
            label="Programs"
            rows={programs}
            columns={COLUMNS}
            rowKey={({ name }) => name}
            height={220}
            {...ticks}
          />
        </Panel>
      )}
    </>
  );
}
