import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { CallInput, CallOutput } from '../../shared/api';
import { call, createTask, type TaskHook } from '../api';
import { overAReload } from '../app/kept-storage';
import type { RulesText } from '../corpus/flag-rules-text';

type Evaluation = TaskHook<CallInput<'policies.evaluate'>, CallOutput<'policies.evaluate'>>;

/** `chosen` is the folder of the policy that is open. */
export const usePolicies = create(persist<{ chosen?: string }>(() => ({}), overAReload('whittle-policies')));

interface EvaluationForm {
  corpus?: string;
  clang: string;
  onlySubset: boolean;
  rules?: RulesText;
}

/** What is typed into the form of each policy's folder, and under '' into that of an agent. */
export const useEvaluationForms = create(
  persist<Partial<Record<string, EvaluationForm>>>(() => ({}), overAReload('whittle-evaluations')),
);
const evaluations = new Map<string | undefined, Evaluation>();

/** The last evaluation of the policy in a folder, or else of an agent. It goes on, and stays, while other screens are open. */
export function evaluationOf(folder?: string): Evaluation {
  const evaluation: Evaluation =
    evaluations.get(folder) ?? createTask((input, options) => call('policies.evaluate', input, options));
  evaluations.set(folder, evaluation);
  return evaluation;
}
