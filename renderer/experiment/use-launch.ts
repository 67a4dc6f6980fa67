import { useMutation } from '@tanstack/react-query';
import type { OptLevel, SampleName } from '../../shared/corpus';
import { MAX_NAME_LENGTH } from '../../shared/run-summary';
import { call, type CallTask, useTask } from '../api';
import { navigate } from '../app/navigation';
import { addRecent, replaceChoices, useSelection } from '../corpus/selection-store';
import { useDraft } from './draft-store';
import type { PlannedRun } from './sweep';

export const DEFAULT_SAMPLE: SampleName = 'leveldb';

export interface Launch {
  sample: CallTask<'corpus.sample'>;
  /** Builds a sample and chooses it. */
  addSample: (name: SampleName) => Promise<void>;
  /** Starts the run, or queues the runs, and shows them. */
  start: (name: string, runs: PlannedRun[], queued: boolean) => void;
  busy: boolean;
  error?: string;
}

export function useLaunch(optLevel: OptLevel): Launch {
  const sample = useTask('corpus.sample');

  async function addSample(name: SampleName): Promise<void> {
    const built = await sample.start({ name, optLevel });
    if (!built) return;
    const recent = await call('corpus.recent', undefined).catch(() => []);
    addRecent(built, recent.find(({ root }) => root === built.root)?.flagRules);
  }

  /** With no flag rules, since the form showed none. */
  async function addDefaultSample(): Promise<void> {
    const built = await sample.start({ name: DEFAULT_SAMPLE, optLevel });
    if (built) replaceChoices([{ path: built.root }]);
  }

  async function launch(name: string, planned: PlannedRun[], queued: boolean): Promise<void> {
    if (useSelection.getState().choices.length === 0) await addDefaultSample();
    const corpora = useSelection.getState().choices;
    if (corpora.length === 0) return;
    if (queued) {
      const runs = planned.map(({ label, settings }) => ({
        name: fitted(label ? `${name}: ${label}` : name),
        settings,
      }));
      await call('runs.enqueue', { name: fitted(name), corpora, runs });
      navigate({ screen: 'runs' });
    } else {
      navigate({
        screen: 'run',
        runId: await call('runs.launch', { name: fitted(name), config: { ...planned[0].settings, corpora } }),
      });
    }
    useDraft.setState({ name: '' });
    useSelection.setState({ stage: 'launched' });
  }

  const { mutate, isPending, error } = useMutation({
    mutationFn: (args: Parameters<typeof launch>) => launch(...args),
  });
  return {
    sample,
    addSample,
    start: (...args) => mutate(args),
    busy: isPending || sample.running,
    error: error?.message ?? sample.error,
  };
}

function fitted(name: string): string {
  return name.slice(0, MAX_NAME_LENGTH);
}
