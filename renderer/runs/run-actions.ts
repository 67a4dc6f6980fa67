import { type LucideIcon, Pause, Play, Square } from 'lucide-react';
import { NO_POLICY } from '../../shared/run-config';
import { isActive, isStarting, type RunSummary } from '../../shared/run-summary';
import { call } from '../api';
import { navigate } from '../app/navigation';
import { isSearch } from '../experiment/catalogue';
import { draftFrom } from '../experiment/draft-store';
import { textsOf } from '../experiment/settings';
import { useSearchDraft } from '../search/search-draft';
import { plural } from '../ui/format';
import { toast } from '../ui/toast';

const MOST_NAMED = 8;

export interface RunControl {
  label: string;
  help: string;
  icon: LucideIcon;
  call: 'runs.pause' | 'runs.resume' | 'runs.stop';
  appliesTo: (run: RunSummary) => boolean;
}

export const RUN_CONTROLS: RunControl[] = [
  {
    label: 'Start now',
    icon: Play,
    call: 'runs.resume',
    help: 'Start without waiting for free cores.',
    appliesTo: (run) => run.status.state === 'queued' && !isStarting(run),
  },
  {
    label: 'Pause',
    icon: Pause,
    call: 'runs.pause',
    help: 'Free the cores. The run can go on later from its last finished step.',
    appliesTo: isActive,
  },
  {
    label: 'Resume',
    icon: Play,
    call: 'runs.resume',
    help: 'Go on from the last finished step.',
    appliesTo: (run) => !isActive(run) && run.status.state !== 'finished',
  },
  {
    label: 'Stop',
    icon: Square,
    call: 'runs.stop',
    help: 'Finish now, and measure the best policy or plan so far.',
    appliesTo: ({ status }) => status.state !== 'finished' && status.step >= 0,
  },
];

export async function control({ call: name, appliesTo }: RunControl, runs: readonly RunSummary[]): Promise<void> {
  // Waiting runs go first, or the queue would start them on the cores that a pause frees.
  const ordered = runs
    .filter(appliesTo)
    .sort((a, b) => Number(b.status.state === 'queued') - Number(a.status.state === 'queued'));
  await Promise.all(ordered.map(({ id }) => call(name, { id })));
}

/** "a, b and c". Past a handful, the rest are counted. */
export function namesOf(runs: readonly { name: string }[]): string {
  const names = runs.slice(0, MOST_NAMED).map(({ name }) => `“${name}”`);
  return new Intl.ListFormat('en-GB').format(
    runs.length > MOST_NAMED ? [...names, plural(runs.length - MOST_NAMED, 'other run')] : names,
  );
}

export async function deleteRuns(runs: readonly { id: string; name: string; external: boolean }[]): Promise<void> {
  const ids = runs.map(({ id }) => id);
  await call('runs.remove', { ids });
  const kept = runs.some(({ external }) => external) ? ' Folders outside the data folder stay on disk.' : '';
  toast(`Deleted ${namesOf(runs)}.${kept}`, { label: 'Undo', run: () => call('runs.restore', { ids }) });
}

function draftSearch(
  { settings, corpora }: RunSummary,
  name: string,
  initialPolicy = settings.initialPolicy ?? NO_POLICY,
): void {
  const texts = textsOf({ ...settings, initialPolicy });
  useSearchDraft.setState({ name, corpus: corpora[0].path, programs: settings.programs, texts });
  navigate({ screen: 'search' });
}

export function searchAgain(run: RunSummary): void {
  draftSearch(run, `${run.name}, again`, run.root);
}

/** Opens the form with the run's settings and, for a fork, one of its checkpoints to go on from. */
export async function cloneRun(run: RunSummary, checkpoint?: { step: number; path: string }): Promise<void> {
  if (isSearch(run.settings)) return draftSearch(run, `${run.name}, copy`);
  const { config } = await call('runs.detail', { id: run.id });
  if (checkpoint) draftFrom({ ...config, initialPolicy: checkpoint.path }, `${run.name}, from step ${checkpoint.step}`);
  // Left empty, a recorded build would start from the built-in policy.
  else
    draftFrom({ initialPolicy: run.chosenOn === 'programs' ? NO_POLICY : undefined, ...config }, `${run.name}, copy`);
  navigate({ screen: 'experiment' });
}
