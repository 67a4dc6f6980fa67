import { queryOptions, useQuery } from '@tanstack/react-query';
import type { RunListing, RunSummary } from '../../shared/run-summary';
import { call, queryClient, subscribe, useIsLost } from '../api';

export const NO_RUNS: RunListing = { runs: [], damaged: [] };

function sorted({ runs, damaged }: RunListing): RunListing {
  return {
    runs: runs.sort((a, b) => b.status.createdAt.localeCompare(a.status.createdAt) || a.id.localeCompare(b.id)),
    damaged: damaged.sort((a, b) => a.root.localeCompare(b.root)),
  };
}

/** Listed once, and then kept up to date by events. */
export const runsQuery = queryOptions({
  queryKey: ['runs.list'],
  queryFn: async () => sorted(await call('runs.list', undefined)),
  staleTime: Infinity,
  retryOnMount: false,
});

subscribe('runs.changed', ({ runs, damaged, removed }) => {
  const stale = new Set([...removed, ...[...runs, ...damaged].map(({ id }) => id)]);
  const isKept = ({ id }: { id: string }): boolean => !stale.has(id);
  queryClient.setQueryData(
    runsQuery.queryKey,
    (old) =>
      old &&
      sorted({
        runs: [...old.runs.filter(isKept), ...runs],
        damaged: [...old.damaged.filter(isKept), ...damaged],
      }),
  );
});
// A browser tab misses events while its connection is down.
useIsLost.subscribe((isLost) => isLost || void queryClient.invalidateQueries(runsQuery));
window.addEventListener('focus', () => void queryClient.invalidateQueries(runsQuery));

/** Newest first, and live. */
export function useRuns(): RunSummary[] {
  return (useQuery(runsQuery).data ?? NO_RUNS).runs;
}

export function useRunsLoaded(): boolean {
  return useQuery(runsQuery).isFetched;
}
