import { useCallback, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import type { CallInput, CallName, CallOutput, EventName, Events } from '../../shared/api';
import type { Progress } from '../../shared/call';
import { messageOf } from '../../shared/errors';
import { call, isCancellation, subscribe } from './client';

interface Outcome<Name extends CallName> {
  data?: CallOutput<Name>;
  error?: string;
  progress?: Progress;
}

export interface CallState<Name extends CallName> extends Outcome<Name> {
  loading: boolean;
  /** Calls again, and keeps `data` meanwhile. */
  reload: () => void;
}

/** Calls on mount and whenever the input's value changes. A `null` input calls nothing. */
export function useCall<Name extends CallName>(name: Name, input: CallInput<Name> | null): CallState<Name> {
  const key = useMemo(() => (input === null ? null : JSON.stringify([name, input])), [name, input]);
  const [round, setRound] = useState(0);
  const [outcome, setOutcome] = useState<Outcome<Name> & { key?: string; round?: number }>({});

  const load = useEffectEvent((key: string, signal: AbortSignal): void => {
    const onProgress = (progress: Progress): void => setOutcome((old) => ({ ...(old.key === key && old), key, progress }));
    call(name, input as CallInput<Name>, { signal, onProgress }).then(
      (data) => signal.aborted || setOutcome({ key, round, data }),
      (error: unknown) => signal.aborted || setOutcome({ key, round, error: messageOf(error) }),
    );
  });
  useEffect(() => {
    const controller = new AbortController();
    if (key !== null) load(key, controller.signal);
    return () => controller.abort();
  }, [key, round]);

  const reload = useCallback(() => setRound((old) => old + 1), []);
  const current = outcome.key === key ? outcome : {};
  const loading = key !== null && current.round !== round;
  return { data: current.data, error: current.error, progress: current.progress, loading, reload };
}

export interface Task<Name extends CallName> extends Outcome<Name> {
  running: boolean;
  /** Never rejects: gives `undefined` after a failure, which sets `error`, or a cancel. */
  start: (input: CallInput<Name>) => Promise<CallOutput<Name> | undefined>;
  cancel: () => void;
}

/** A call that the user starts. Starting again cancels the earlier one; leaving the screen does not. */
export function useTask<Name extends CallName>(name: Name): Task<Name> {
  const [state, setState] = useState<Outcome<Name> & { running: boolean }>({ running: false });
  const latest = useRef<AbortController>(undefined);

  const start = useCallback(async (input: CallInput<Name>): Promise<CallOutput<Name> | undefined> => {
    latest.current?.abort();
    const controller = (latest.current = new AbortController());
    setState({ running: true });
    try {
      const onProgress = (progress: Progress): void => setState({ running: true, progress });
      const data = await call(name, input, { signal: controller.signal, onProgress });
      setState({ running: false, data });
      return data;
    } catch (error) {
      if (latest.current === controller) setState({ running: false, error: isCancellation(error) ? undefined : messageOf(error) });
      return undefined;
    }
  }, [name]);

  const cancel = useCallback(() => latest.current?.abort(), []);
  return { ...state, start, cancel };
}

/** Listens to an event while the component is mounted. */
export function useEvent<Name extends EventName>(name: Name, listener: (payload: Events[Name]) => void): void {
  const onEvent = useEffectEvent(listener);
  useEffect(() => subscribe(name, (payload) => onEvent(payload)), [name]);
}
