import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { CallInput } from '../../shared/api';
import type { ExtractionReport, OptLevel } from '../../shared/corpus';
import { shellWords } from '../../shared/shell-words';
import { call } from '../api';
import { keptStorage } from '../app/kept-storage';
import { createLastingTask } from '../corpus/lasting-task';
import type { InputKind } from './input-kinds';

export interface ImportForm {
  kind: InputKind;
  inputs: string[];
  out: string;
  optLevel: OptLevel | 'own';
  extraFlags: string;
}

export const useImportForm = create(persist<ImportForm>(
  () => ({ kind: 'commands', inputs: [''], out: '', optLevel: 'own', extraFlags: '' }),
  { name: 'whittle-import', version: 1, storage: keptStorage() },
));
export const useImportReport = create<{ report?: ExtractionReport }>(() => ({}));
export const useImporting = createLastingTask();

export function startImport(): Promise<boolean> {
  useImportReport.setState({ report: undefined });
  return useImporting.getState().run(async (options) => {
    useImportReport.setState({ report: await call('corpus.extract', requestOf(useImportForm.getState()), options) });
  });
}

function requestOf({ kind, inputs, out, optLevel, extraFlags }: ImportForm): CallInput<'corpus.extract'> {
  return {
    inputs: inputs.filter((input) => input.trim() !== ''),
    out: out.trim() || undefined,
    ...(kind === 'commands' && { optLevel: optLevel === 'own' ? undefined : optLevel, extraFlags: shellWords(extraFlags) }),
  };
}
