import type { RunSummary } from '../../shared/run-summary';
import { everySetting } from '../experiment/catalogue';
import { textIn, textsOf } from '../experiment/settings';
import { numberColumn, textColumn, timeColumn } from '../ui/columns';
import type { Column } from '../ui/data-table';
import { folderName, formatDuration, formatReward } from '../ui/format';
import { GapMark, Reward } from '../ui/reward';
import { RunMenu } from './run-menu';
import { RunName } from './run-name';
import { RunStateBadge, stateText } from './run-state-badge';

type RunColumn = Column<RunSummary>;

function scoreColumns(key: 'best' | 'latest' | 'test', title: string, help: string): RunColumn[] {
  const column = (size: 'linked' | 'total', noun: string, width: number, how: string): RunColumn => ({
    header: `${title} ${noun}`,
    help: `${help}, ${how}.`,
    format: formatReward,
    width,
    value: (run) => run[key]?.[size],
    cell: (run) => (
      <span>
        <Reward value={run[key]?.[size]} />
        {run[key]?.[size] !== undefined && key !== 'test' && run.chosenOn === 'train' && '*'}
        {run[key]?.[size] !== undefined && run[key].byPrograms && '§'}
        {run[key]?.[size] !== undefined && run[key].linked === undefined && '†'}
        {run[key]?.[size] !== undefined && <GapMark gaps={run[key].gaps} />}
      </span>
    ),
  });
  return [
    column('linked', 'linked', 94, 'as an estimate of their size once linked'),
    column('total', 'objects', 100, 'as a sum of object files'),
  ];
}

const NAME: RunColumn = {
  header: 'Run',
  // The filter searches this text, so it finds notes too.
  value: (run) => `${run.name}\n${run.notes}`.trim(),
  cell: (run) => (
    <span className="runs-name">
      <span className="swatch" style={{ background: run.colour }} />
      <span className="truncate">
        <RunName run={run} />
        {run.notes && <span className="muted runs-notes">{run.notes}</span>}
      </span>
    </span>
  ),
};
const STATE = textColumn('State', stateText, {
  width: 112,
  cell: (run: RunSummary) => <RunStateBadge run={run} progress />,
});
const LEARNER: RunColumn = textColumn('Learner', (run) => run.settings.learner, { width: 72 });
const EFFORT: RunColumn[] = [
  numberColumn('Steps', 64, (run) => Math.max(0, run.status.step)),
  numberColumn('Time', 72, (run) => run.status.seconds, { format: formatDuration }),
];
const VALIDATION = [
  ...scoreColumns('best', 'Best', 'Bytes that the best checkpoint saves on the validation modules'),
  ...scoreColumns('latest', 'Last', 'Bytes that the last checkpoint saves on the validation modules'),
];
const TEST = scoreColumns(
  'test',
  'Test',
  'Bytes that the chosen checkpoint saves on held-out modules of the same project',
);
/** Shown only where a run has a test project. */
export const PROJECT_COLUMN = numberColumn<RunSummary>(
  'Held-out project',
  124,
  ({ projects }) => projects?.linked ?? projects?.total,
  {
    help: 'Saved by the chosen checkpoint on its test projects together, by the real link of each that was recorded.',
    format: formatReward,
    cell: ({ projects }) => (
      <span>
        <Reward value={projects?.linked ?? projects?.total} />
        {projects && projects.linked === undefined && '†'}
        <GapMark gaps={projects?.gaps} />
      </span>
    ),
  },
);
const CREATED: RunColumn = timeColumn('Created', (run) => run.status.createdAt);
const ACTIONS: RunColumn = { header: 'Actions', width: 40, cell: (run) => <RunMenu run={run} withControls /> };

export const NARROWEST_COLUMNS = [NAME, STATE, ...VALIDATION.slice(0, 2), ACTIONS];
export const NARROW_COLUMNS = [NAME, STATE, ...EFFORT, ...VALIDATION, ACTIONS];
export const MEDIUM_COLUMNS = [NAME, STATE, ...EFFORT, ...VALIDATION, ...TEST, ACTIONS];
export const WIDE_COLUMNS = [NAME, STATE, LEARNER, ...EFFORT, ...VALIDATION, ...TEST, CREATED, ACTIONS];

const column = textColumn<RunSummary>;

/** All that is known of a run, every setting included. */
export const csvColumns = (): RunColumn[] => [
  column('Run', (run) => run.name),
  column('Notes', (run) => run.notes),
  column('Sweep', (run) => run.sweep?.name),
  STATE,
  column('Corpora', (run) => run.corpora.map(({ path }) => folderName(path)).join(' + ')),
  column('Steps done', (run) => Math.max(0, run.status.step)),
  column('Seconds', (run) => run.status.seconds),
  column('Compiles', (run) => run.status.compiles),
  column('Best step', (run) => run.status.bestStep),
  column('Chosen on', (run) => run.chosenOn),
  ...VALIDATION,
  ...TEST,
  PROJECT_COLUMN,
  column('Test projects', (run) => run.settings.testCorpora?.map(folderName).join(' + ')),
  column('Best lacks', (run) => run.best?.gaps),
  column('Last lacks', (run) => run.latest?.gaps),
  column('Test lacks', (run) => run.test?.gaps),
  column('Created', (run) => run.status.createdAt),
  column('Folder', (run) => run.root),
  ...everySetting().map(({ key, learner }) =>
    column(key, ({ settings }) => {
      const texts = textsOf(settings);
      return learner === undefined || learner === textIn(texts, 'learner') ? textIn(texts, key) : undefined;
    }),
  ),
];
