import { useEffect, useRef } from 'react';
import { keepPreviousData } from '@tanstack/react-query';
import type { CallInput, CallName } from '../../shared/api';
import type { RunSummary } from '../../shared/run-summary';
import { type CallState, useCall } from '../api';

/**
 * A call that is made again as the run takes steps. The last answer stays until the next has come, even when the input
 * changes, so that a table keeps its order, filter and place.
 */
export function useLiveCall<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
  { status }: RunSummary,
  refetchInterval: number | false = false,
): CallState<Name> {
  const state = useCall(name, input, { placeholderData: keepPreviousData, refetchInterval });
  const { loading, reload } = state;
  const moment = `${status.state} ${status.step}`;
  const loadedAt = useRef(moment);
  // A call under way is left to finish, or a fast run would cancel every one.
  useEffect(() => {
    if (loading || loadedAt.current === moment) return;
    loadedAt.current = moment;
    reload();
  }, [moment, loading, reload]);
  return state;
}
