import type { ReactNode } from 'react';
import { type ProgramReport, PROGRAMS_HELP, type ProgramSize, TUNED_ON_PROGRAMS } from '../../shared/program-sizes';
import { addComparisons } from '../../shared/reward';
import { BYTES } from '../../shared/size-cost';
import type { TestProject } from '../../shared/test-projects';
import { CostStat } from '../inspect/cost-stats';
import { numberColumn, rewardColumn, textColumn } from '../ui/columns';
import { type Column, DataTable } from '../ui/data-table';
import { plural } from '../ui/format';
import { Warnings } from '../ui/notice';
import { Panel } from '../ui/panel';
import type { GridProps } from '../ui/table-grid';

interface ProgramsProps {
  report: ProgramReport;
  /** The policy was trained on them. */
  tuned?: boolean;
}

const columnsWith = (after: string): Column<ProgramSize>[] => [
  textColumn('Program', (row) => row.name, { mono: true }),
  numberColumn('Plain', 106, (row) => row.baseline, { help: 'Bytes of text' }),
  numberColumn(after, 106, (row) => row.policy, { help: 'Bytes of text' }),
  rewardColumn('Saved', 106, (row) => row.reward),
];

const [TUNED_COLUMNS, REBUILT_COLUMNS] = ['Tuned', 'Rebuilt'].map(columnsWith);

function helpOf(tuned = false): string {
  return tuned ? `${PROGRAMS_HELP} The figures are ${TUNED_ON_PROGRAMS}.` : PROGRAMS_HELP;
}

/** For a table of modules that stands beside real links. */
export function unlikeTheLinks({ programs, testProjects }: ProgramReport & { testProjects?: TestProject[] }): string {
  const hasLinks = programs ?? testProjects?.some((project) => project.programs);
  return hasLinks ? ' These totals have no guard, so they can differ widely from the real links above.' : '';
}

export function subjectOf(programs: readonly ProgramSize[]): string {
  return programs.length === 1 ? programs[0].name : plural(programs.length, 'program');
}

/** The programs together, for a row of `Stats`. */
export function ProgramsStat({ report: { programs }, tuned }: ProgramsProps): ReactNode {
  if (!programs) return null;
  const [subject, pronoun] = [subjectOf(programs), programs.length === 1 ? 'it' : 'them'];
  const figure = { title: `${subject}, ${tuned ? `tuned on ${pronoun}` : 'real link'}`, help: helpOf(tuned) };
  return <CostStat cost={BYTES} figure={figure} change={addComparisons(programs)} />;
}

export function ProgramNotes({ report: { programNotes = [] } }: ProgramsProps): ReactNode {
  return <Warnings texts={programNotes} />;
}

type SizesPanelProps = ProgramsProps & Pick<GridProps<ProgramSize>, 'onOpen' | 'currentKey'>;

export function ProgramSizesPanel({ report: { programs }, tuned, ...opening }: SizesPanelProps): ReactNode {
  return (
    programs && (
      <Panel title="Programs" help={helpOf(tuned)} flush>
        <DataTable
          label="Program sizes"
          rows={programs}
          columns={tuned ? TUNED_COLUMNS : REBUILT_COLUMNS}
          rowKey={({ name }) => name}
          csvName="programs"
          height={300}
          {...opening}
        />
      </Panel>
    )
  );
}
