import { create } from 'zustand';
import { persist } from 'zustand/middleware';

import { PROFILED_SETTINGS, type ProfileReport } from '../../shared/profile';
import { MAX_NAME_LENGTH } from '../../shared/run-summary';
import { call, createTask } from '../api';
import { keptStorage } from '../app/kept-storage';
import { navigate } from '../app/navigation';

export interface ProfileForm {
  corpus: string;
  program: string;
  workload: string;
  directory: string;
  profdata: string;
  minutes: string;
  /** The last profile, so that a reload does not lose minutes of work. */
  report?: ProfileReport;
}

export const useProfileForm = create(
  persist<ProfileForm>(() => ({ corpus: '', program: '', workload: '', directory: '', profdata: '', minutes: '10' }), {
    name: 'whittle-profile',
    version: 1,
    storage: keptStorage(),
  }),
);

export const useProfiling = createTask(async (form: ProfileForm, options) => {
  const given = (text: string): string | undefined => text.trim() || undefined;
  const profdata = given(form.profdata);
  // A program that takes no arguments has an empty workload.
  const workload = profdata ? given(form.workload) : form.workload;
  const request = { corpus: form.corpus, program: given(form.program), directory: given(form.directory) };
  useProfileForm.setState({ report: await call('corpus.profile', { ...request, workload, profdata }, options) });
});

export const useProfileTraining = createTask(async (run: { name: string; root: string; minutes: number }) => {
  const config = { corpora: [{ path: run.root }], minutes: run.minutes, ...PROFILED_SETTINGS };
  navigate({ screen: 'run', runId: await call('runs.launch', { name: run.name.slice(0, MAX_NAME_LENGTH), config }) });
});
