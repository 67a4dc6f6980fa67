import { useEffect, useState } from 'react';
import { MutationObserver } from '@tanstack/react-query';
import { create, type StoreApi, type UseBoundStore, useStore } from 'zustand';
import type { CallInput, CallName, CallOutput } from '../../shared/api';
import type { Progress } from '../../shared/call';
import { call, type CallOptions } from './client';
import { activities } from './cut-short';
import { queryClient } from './queries';

/** A mutation with progress and cancellation, which TanStack Query's own lack. */
export interface Task<Input, Output> {
  running: boolean;
  input?: Input;
  data?: Output;
  error?: string;
  progress?: Progress;
  /** Cancels any earlier start. Never rejects: gives `undefined` after a failure, which sets `error`, or a cancel. */
  start: (input: Input) => Promise<Output | undefined>;
  cancel: () => void;
  /** Cancels, and forgets the outcome. */
  reset: () => void;
}
export type CallTask<Name extends CallName> = Task<CallInput<Name>, CallOutput<Name>>;
export type TaskHook<Input, Output> = UseBoundStore<StoreApi<Task<Input, Output>>>;
type Work<Input, Output> = (input: Input, options: CallOptions) => Promise<Output>;

/** The hook follows the mutation from `subscribe` on. */
function observe<Input, Output>(
  work: Work<Input, Output>,
): { hook: TaskHook<Input, Output>; subscribe: () => () => void } {
  let controller = new AbortController();
  const mutation = new MutationObserver<Output, Error, { input: Input; signal: AbortSignal }>(queryClient, {
    mutationFn({ input, signal }) {
      function onProgress(progress: Progress): void {
        activities.set(signal, progress.activity);
        hook.setState({ progress });
      }
      return work(input, { signal, onProgress }).finally(() => activities.delete(signal));
    },
  });
  const hook: TaskHook<Input, Output> = create<Task<Input, Output>>(() => ({
    running: false,
    start(input) {
      controller.abort();
      controller = new AbortController();
      return mutation.mutate({ input, signal: controller.signal }).catch(() => undefined);
    },
    cancel: () => controller.abort(),
    reset() {
      controller.abort();
      mutation.reset();
    },
  }));
  const subscribe = (): (() => void) =>
    mutation.subscribe(({ isPending, variables, data, error }) =>
      hook.setState({
        running: isPending,
        input: variables?.input,
        data,
        progress: undefined,
        error: variables?.signal.aborted ? undefined : error?.message,
      }),
    );
  return { hook, subscribe };
}

/** Long work whose progress, Cancel button and outcome are still there when the user comes back to its screen. */
export function createTask<Input, Output>(work: Work<Input, Output>): TaskHook<Input, Output> {
  const { hook, subscribe } = observe(work);
  subscribe();
  return hook;
}

/** A call that the user starts. Leaving the screen does not cancel it. */
export function useTask<Name extends CallName>(name: Name): CallTask<Name> {
  const [{ hook, subscribe }] = useState(() =>
    observe((input: CallInput<Name>, options) => call(name, input, options)),
  );
  useEffect(subscribe, [subscribe]);
  return useStore(hook);
}
