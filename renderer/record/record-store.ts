import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { BuildSystem, RecordRequest } from '../../shared/record-recipes';
import { shellWords } from '../../shared/shell-words';
import { call, createTask } from '../api';
import { keptStorage } from '../app/kept-storage';

export interface RecordForm {
  folder: string;
  system: BuildSystem | 'detect';
  args: string;
  forSize: boolean;
  out: string;
}

export const useRecordForm = create(
  persist<RecordForm>(() => ({ folder: '', system: 'detect', args: '', forSize: true, out: '' }), {
    name: 'whittle-record',
    version: 1,
    storage: keptStorage(),
  }),
);

export const useRecording = createTask((form: RecordForm, options) => call('corpus.record', requestOf(form), options));

/** Throws a `UserError` for an unmatched quote. */
export function requestOf({ folder, system, args, forSize, out }: RecordForm): RecordRequest {
  return {
    folder,
    system: system === 'detect' ? undefined : system,
    args: shellWords(args),
    forSize,
    out: out.trim() || undefined,
  };
}
