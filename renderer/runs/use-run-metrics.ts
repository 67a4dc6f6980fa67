import { QueryObserver, useQueries } from '@tanstack/react-query';
import type { MetricName } from '../../shared/metrics';
import type { MetricColumns, MetricsChunk, MetricsCursor } from '../../shared/run-summary';
import { call, queryClient } from '../api';
import { runsQuery } from './run-listing';

export interface RunMetrics<Name extends MetricName> {
  /** By run id. A run is absent until it has loaded, and gets a new object whenever it grows. */
  columns: Record<string, MetricColumns<Name> | undefined>;
  loading: boolean;
  error?: string;
}

interface History {
  columns: Partial<MetricColumns>;
  cursor?: MetricsCursor;
  /** The size of the run's metrics file when these were asked for. */
  bytes?: number;
}

/** The named metrics of each run, as typed arrays that follow the run while it trains. */
export function useRunMetrics<Name extends MetricName>(
  ids: readonly string[],
  wanted: readonly Name[],
): RunMetrics<Name> {
  const names = [...new Set(wanted)].sort();
  return useQueries({
    queries: ids.map((id) => {
      const queryKey = ['runs.metrics', id, names];
      return {
        queryKey,
        queryFn: ({ signal }: { signal: AbortSignal }) =>
          catchUp(id, names, signal, queryClient.getQueryData(queryKey)),
      };
    }),
    combine(results) {
      const loading = results.some(({ isFetched }) => !isFetched);
      // The first answers are shown together, since every one of them would redraw all the charts.
      const columns = loading
        ? {}
        : Object.fromEntries(results.map(({ data }, index) => [ids[index], data?.columns as MetricColumns<Name>]));
      return { columns, loading, error: results.find(({ error }) => error)?.error?.message };
    },
  });
}

function bytesOf(id: unknown): number | undefined {
  return queryClient.getQueryData(runsQuery.queryKey)?.runs.find((run) => run.id === id)?.metricsBytes;
}

new QueryObserver(queryClient, runsQuery).subscribe(
  () =>
    void queryClient.refetchQueries(
      {
        queryKey: ['runs.metrics'],
        type: 'active',
        predicate: ({ queryKey: [, id], state }) => (state.data as History | undefined)?.bytes !== bytesOf(id),
      },
      { cancelRefetch: false },
    ),
);

/** Adds whatever the run has logged since `known`. */
async function catchUp(
  id: string,
  names: MetricName[],
  signal: AbortSignal,
  known: History = { columns: {} },
): Promise<History> {
  const bytes = bytesOf(id);
  const chunk = await call('runs.metrics', { id, names, after: known.cursor }, { signal });
  const isSame = known.cursor?.rows === chunk.from && chunk.from === chunk.cursor.rows;
  const history = { bytes, cursor: chunk.cursor, columns: isSame ? known.columns : withChunk(known.columns, chunk) };
  return bytes === bytesOf(id) ? history : catchUp(id, names, signal, history);
}

function withChunk(columns: Partial<MetricColumns>, { from, columns: added }: MetricsChunk): Partial<MetricColumns> {
  if (from === 0) return added;
  return Object.fromEntries(
    Object.entries(added).map(([name, values]) => {
      const column = new Float64Array(from + values.length);
      column.set(columns[name as MetricName] ?? []);
      column.set(values, from);
      return [name, column];
    }),
  );
}
