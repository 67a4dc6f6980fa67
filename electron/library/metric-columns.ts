import path from 'node:path';
import type { MetricName } from '../../shared/metrics';
import type { MetricsChunk, MetricsCursor, MetricValues } from '../../shared/run-summary';
import { inTurn } from '../in-turn';
import { ColumnCache, columnOf, lastOf } from './column-cache';
import { MetricsFile, type MetricsSlice, START } from './metrics-file';
import type { RunPlace } from './registry';

/** The named metrics after the cursor, or all of them if the history has been rewritten since. */
export function readColumns(place: RunPlace, names: readonly MetricName[], after = START): Promise<MetricsChunk> {
  return withMetrics(place, async (file, cache) => {
    const start = (await file.continues(after)) ? after : START;
    const cachedRows = Math.max(0, cache.cursor.rows - start.rows);
    const { rows, cursor } = await parseRest(file, cachedRows > 0 ? cache.cursor : start);
    const columns = await Promise.all(
      names.map(async (name) => {
        const column = new Float64Array(cachedRows + rows.length);
        if (cachedRows > 0) await cache.read(name, start.rows, column.subarray(0, cachedRows));
        column.set(columnOf(rows, name), cachedRows);
        return [name, column] as const;
      }),
    );
    return { from: start.rows, columns: Object.fromEntries(columns), cursor };
  });
}

export function readLastValues(place: RunPlace): Promise<MetricValues> {
  return withMetrics(place, async (file, cache) => lastOf((await parseRest(file, cache.cursor)).rows, cache.last));
}

function withMetrics<T>(
  { id, root }: RunPlace,
  reader: (file: MetricsFile, cache: ColumnCache) => Promise<T>,
): Promise<T> {
  const read = async (file: MetricsFile): Promise<T> => reader(file, await ColumnCache.upToDate(id, file));
  return inTurn(`metrics ${id}`, () => MetricsFile.read(path.join(root, 'metrics.jsonl'), read));
}

async function parseRest(file: MetricsFile, after: MetricsCursor): Promise<MetricsSlice> {
  let rest: MetricsSlice = { rows: [], cursor: after };
  for await (const { rows, cursor } of file.slices(after)) rest = { rows: rest.rows.concat(rows), cursor };
  return rest;
}
