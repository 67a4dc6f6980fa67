import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { CallInput } from '../../shared/api';
import type { OptLevel } from '../../shared/corpus';
import { shellWords } from '../../shared/shell-words';
import { call, createTask } from '../api';
import { keptStorage } from '../app/kept-storage';
import type { InputKind } from './input-kinds';

export interface ImportForm {
  kind: InputKind;
  inputs: string[];
  out: string;
  optLevel: OptLevel | 'own';
  extraFlags: string;
}

export const useImportForm = create(
  persist<ImportForm>(() => ({ kind: 'commands', inputs: [''], out: '', optLevel: 'own', extraFlags: '' }), {
    name: 'whittle-import',
    version: 1,
    storage: keptStorage(),
  }),
);
export const useImporting = createTask((form: ImportForm, options) => call('corpus.extract', requestOf(form), options));

/** The same import at -Oz. The folder that was named now holds the first corpus. */
export function importForSize(): void {
  useImportForm.setState(({ out }) => ({ optLevel: 'Oz', out: out.trim() && `${out.trim().replace(/\/+$/, '')}-Oz` }));
  useImporting.getState().reset();
  void useImporting.getState().start(useImportForm.getState());
}

function requestOf({ kind, inputs, out, optLevel, extraFlags }: ImportForm): CallInput<'corpus.extract'> {
  return {
    inputs: inputs.filter((input) => input.trim() !== ''),
    out: out.trim() || undefined,
    ...(kind === 'commands' && {
      optLevel: optLevel === 'own' ? undefined : optLevel,
      extraFlags: shellWords(extraFlags),
    }),
  };
}
