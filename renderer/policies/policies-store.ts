import { create } from 'zustand';
import type { CallInput, CallOutput } from '../../shared/api';
import type { Progress } from '../../shared/call';
import { messageOf } from '../../shared/errors';
import { call } from '../api';

type Request = CallInput<'policies.evaluate'>;

export interface EvaluationState {
  request: Request;
  /** Present while it runs. */
  cancel?: () => void;
  progress?: Progress;
  result?: CallOutput<'policies.evaluate'>;
  error?: string;
}

interface PoliciesState {
  /** The folder of the policy that is open. */
  chosen?: string;
  /** The last evaluation of each policy, by its folder. It goes on, and stays, while other screens are open. */
  evaluations: Record<string, EvaluationState | undefined>;
}

export const usePolicies = create<PoliciesState>(() => ({ evaluations: {} }));

function record(folder: string, state: EvaluationState | undefined): void {
  usePolicies.setState(({ evaluations }) => ({ evaluations: { ...evaluations, [folder]: state } }));
}

export async function evaluate(request: Request): Promise<void> {
  const controller = new AbortController();
  const running = { request, cancel: () => controller.abort() };
  record(request.policy, running);
  try {
    const onProgress = (progress: Progress): void => record(request.policy, { ...running, progress });
    record(request.policy, { request, result: await call('policies.evaluate', request, { signal: controller.signal, onProgress }) });
  } catch (error) {
    record(request.policy, { request, error: controller.signal.aborted ? undefined : messageOf(error) });
  }
}

/** For when a folder gets another policy, of which the last evaluation says nothing. */
export function forgetEvaluation(folder: string): void {
  usePolicies.getState().evaluations[folder]?.cancel?.();
  record(folder, undefined);
}
