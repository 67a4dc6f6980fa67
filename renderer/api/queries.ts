import { useCallback, useMemo, useState } from 'react';
import { hashKey, QueryClient, skipToken, useQuery, type UseQueryOptions } from '@tanstack/react-query';
import type { CallInput, CallName, CallOutput } from '../../shared/api';
import type { Progress } from '../../shared/call';
import { call, LOST, useIsLost } from './client';

// Calls stay on this machine, so they need no network and no retry. Files change behind the window, so no answer outlives its screen.
const LOCAL = { networkMode: 'always', retry: false, gcTime: 0 } as const;
export const queryClient = new QueryClient({
  defaultOptions: { queries: { ...LOCAL, refetchOnWindowFocus: false, structuralSharing: false }, mutations: LOCAL },
});

// What failed for want of the server is asked again once it is back.
useIsLost.subscribe(
  (isLost) => isLost || void queryClient.refetchQueries({ predicate: ({ state }) => state.error?.message === LOST }),
);

export interface CallState<Name extends CallName> {
  data?: CallOutput<Name>;
  error?: string;
  progress?: Progress;
  loading: boolean;
  /** `data` is still the answer to an earlier input. */
  isPlaceholderData: boolean;
  /** Calls again, and keeps `data` meanwhile. */
  reload: () => void;
  cancel: () => void;
}

/** Calls on mount and whenever the input's value changes. A `null` input calls nothing. */
export function useCall<Name extends CallName>(
  name: Name,
  input: CallInput<Name> | null,
  options?: Pick<UseQueryOptions<CallOutput<Name> | null>, 'placeholderData' | 'refetchInterval'>,
): CallState<Name> {
  const queryKey = [name, input];
  // A subset may hold megabytes of names, too many to hash on every render.
  const queryHash = useMemo(() => hashKey([name, input]), [name, input]);
  const [progress, onProgress] = useState<Progress>();
  const { data, error, isFetching, isPlaceholderData, refetch } = useQuery<CallOutput<Name> | null>({
    ...options,
    queryKey,
    queryHash,
    queryFn:
      input === null
        ? skipToken
        : async ({ signal }) => {
            onProgress(undefined);
            // Some calls answer `undefined`, which a query may not hold.
            return (await call(name, input, { signal, onProgress })) ?? null;
          },
  });
  const reload = useCallback(() => void refetch(), [refetch]);
  const cancel = (): void => void queryClient.cancelQueries({ queryKey, exact: true });
  return {
    data: data ?? undefined,
    error: error?.message,
    progress,
    loading: isFetching,
    isPlaceholderData,
    reload,
    cancel,
  };
}
