import { useEffect, useMemo, useState } from 'react';
import { messageOf } from '../../shared/errors';
import type { MetricName } from '../../shared/metrics';
import type { MetricColumns, MetricsChunk, MetricsCursor } from '../../shared/run-summary';
import { call } from '../api';
import { useRunsStore } from './runs-store';

export interface RunMetrics<Name extends MetricName> {
  /** By run id. A run is absent until it has loaded, and gets a new object whenever it grows. */
  columns: Record<string, MetricColumns<Name> | undefined>;
  loading: boolean;
  error?: string;
}

interface Loaded {
  /** Which metrics these are. */
  nameList: string;
  columns: Record<string, Partial<MetricColumns>>;
  error?: string;
}

/** The named metrics of each run, as typed arrays that follow the run while it trains. */
export function useRunMetrics<Name extends MetricName>(ids: readonly string[], names: readonly Name[]): RunMetrics<Name> {
  const [idList, nameList] = [ids.join(), [...new Set(names)].sort().join()];
  const [loaded, setLoaded] = useState<Loaded>({ nameList, columns: {} });

  useEffect(() => {
    const controller = new AbortController();
    const latest: Loaded = { nameList, columns: {} };
    let untried = split(idList).length;
    const followers = split(idList).map((id) => {
      let tried = false;
      return follow(id, split(nameList) as MetricName[], controller.signal, (columns, error) => {
        if (columns) latest.columns = { ...latest.columns, [id]: columns };
        latest.error = error ?? latest.error;
        if (!tried) untried--;
        tried = true;
        // The first answers are shown together, since every one of them would redraw all the charts.
        if (untried === 0) setLoaded({ ...latest });
      });
    });
    const catchUp = (): void => followers.forEach((follower) => void follower());
    catchUp();
    controller.signal.addEventListener('abort', useRunsStore.subscribe(catchUp));
    return () => controller.abort();
  }, [idList, nameList]);

  return useMemo(() => {
    const { columns, error }: Partial<Loaded> = loaded.nameList === nameList ? loaded : {};
    const loading = error === undefined && split(idList).some((id) => !columns?.[id]);
    return { columns: (columns ?? {}) as RunMetrics<Name>['columns'], loading, error };
  }, [loaded, idList, nameList]);
}

function split(list: string): string[] {
  return list.split(',').filter(Boolean);
}

/** Gives the function that fetches whatever the run has logged since the last time. */
function follow(
  id: string, names: MetricName[], signal: AbortSignal, onChange: (columns?: Partial<MetricColumns>, error?: string) => void,
): () => Promise<void> {
  const size = (): number | undefined => useRunsStore.getState().runs.find((run) => run.id === id)?.metricsBytes;
  let columns: Partial<MetricColumns> = {};
  let after: MetricsCursor | undefined;
  let fetchedAt: number | undefined = -1;
  let busy = false;
  return async () => {
    if (busy) return;
    busy = true;
    while (fetchedAt !== size() && !signal.aborted) {
      fetchedAt = size();
      try {
        const chunk = await call('runs.metrics', { id, names, after }, { signal });
        if (after?.rows === chunk.from && chunk.from === chunk.cursor.rows) continue;
        after = chunk.cursor;
        onChange((columns = withChunk(columns, chunk)));
      } catch (error) {
        if (!signal.aborted) onChange(undefined, messageOf(error));
      }
    }
    busy = false;
  };
}

function withChunk(columns: Partial<MetricColumns>, { from, columns: added }: MetricsChunk): Partial<MetricColumns> {
  if (from === 0) return added;
  return Object.fromEntries(Object.entries(added).map(([name, values]) => {
    const column = new Float64Array(from + values.length);
    column.set(columns[name as MetricName] ?? []);
    column.set(values, from);
    return [name, column];
  }));
}
