import type { SampleName } from '../../shared/corpus';
import { MAX_NAME_LENGTH } from '../../shared/run-summary';
import { call, createTask } from '../api';
import { navigate } from '../app/navigation';
import { parseSettings } from '../experiment/settings';
import { type SearchDraft, withSearcher } from './search-draft';

export const RECORDED_SAMPLE: SampleName = 'keys';

/** Takes a draft that has a name and no errors. It builds the sample if the draft names no corpus. */
export const useSearchStart = createTask(
  async ({ name, corpus, programs, texts, queued }: SearchDraft & { queued?: boolean }, options) => {
    const path = corpus || (await call('corpus.sample', { name: RECORDED_SAMPLE }, options)).root;
    const [corpora, settings] = [[{ path }], { ...parseSettings(withSearcher(texts)).settings, programs }];
    const label = { name: name.slice(0, MAX_NAME_LENGTH) };
    const [runId] = queued
      ? await call('runs.enqueue', { ...label, corpora, runs: [{ ...label, settings }] })
      : [await call('runs.launch', { ...label, config: { ...settings, corpora } })];
    navigate({ screen: 'run', runId });
    return runId;
  },
);
