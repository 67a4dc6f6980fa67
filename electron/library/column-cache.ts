import { constants } from 'node:fs';
import { mkdir, open, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { type MetricName, metricNameSchema } from '../../shared/metrics';
import { type MetricsCursor, metricsCursorSchema, type MetricValues } from '../../shared/run-summary';
import { readJson, writeJson } from '../files';
import { inTurn } from '../in-turn';
import { homePath } from '../paths';
import { type MetricsFile, START } from './metrics-file';

const NAMES = metricNameSchema.options;
const VALUE_BYTES = Float64Array.BYTES_PER_ELEMENT;
/** Lines are parsed on each read until this many bytes of them have gathered, so a short run has no cache. */
const UNCACHED_BYTES = 256 * 1024;
const ROWS_A_WRITE = 16_384;

const indexSchema = z.object({
  version: z.literal(1),
  /** The metrics that Whittle knew when it wrote the cache. */
  known: z.literal(NAMES.join()),
  cursor: metricsCursorSchema,
  last: z.partialRecord(metricNameSchema, z.number()),
});

export function columnOf(rows: readonly MetricValues[], name: MetricName): Float64Array {
  const column = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) column[i] = rows[i][name] ?? NaN;
  return column;
}

/** `last`, brought up to date with the rows. */
export function lastOf(rows: readonly MetricValues[], last: MetricValues): MetricValues {
  const values = NAMES.map((name) => [name, rows.findLast((row) => Number.isFinite(row[name]))?.[name] ?? last[name]]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined)) as MetricValues;
}

export function dropColumnCache(id: string): Promise<void> {
  return rm(cacheFolder(id), { recursive: true, force: true });
}

function cacheFolder(id: string): string {
  return homePath('columns', id);
}

/**
 * The start of a long `metrics.jsonl` as a file of doubles a metric, which loads with no parsing.
 * It is rebuilt whenever it is missing, cut short or out of step with the run.
 */
export class ColumnCache {
  cursor: MetricsCursor = START;
  last: MetricValues = {};

  private constructor(private readonly folder: string) {}

  static async upToDate(id: string, file: MetricsFile): Promise<ColumnCache> {
    const cache = new ColumnCache(cacheFolder(id));
    await cache.load(file);
    // One run at a time: the slices of many would be parsed back to back, and hold up every other call.
    if ((await file.size()) - cache.cursor.bytes > UNCACHED_BYTES)
      await inTurn('column cache', () => cache.extend(file));
    return cache;
  }

  /** Fills `target` with the rows from `from` on. */
  async read(name: MetricName, from: number, target: Float64Array): Promise<void> {
    if (this.last[name] === undefined) {
      target.fill(NaN);
      return;
    }
    const handle = await open(this.columnFile(name));
    await handle.read(target, 0, target.byteLength, from * VALUE_BYTES).finally(() => handle.close());
  }

  private async load(file: MetricsFile): Promise<void> {
    try {
      const { cursor, last } = await readJson(path.join(this.folder, 'index.json'), indexSchema);
      const columns = await Promise.all(NAMES.map((name) => stat(this.columnFile(name))));
      if (columns.some(({ size }) => size < cursor.rows * VALUE_BYTES) || !(await file.continues(cursor))) return;
      this.cursor = cursor;
      this.last = last;
    } catch {
      // An unreadable cache counts as an empty one.
    }
  }

  private async extend(file: MetricsFile): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    let gathered: Float64Array[][] = [];
    let written = this.cursor.rows;
    for await (const { rows, cursor } of file.slices(this.cursor)) {
      gathered.push(NAMES.map((name) => columnOf(rows, name)));
      this.last = lastOf(rows, this.last);
      this.cursor = cursor;
      if (cursor.rows - written < ROWS_A_WRITE) continue;
      await this.write(gathered, written);
      gathered = [];
      written = cursor.rows;
    }
    await this.write(gathered, written);
  }

  /** Writes by position and the index last, so that an interrupted or repeated write does no harm. */
  private async write(slices: Float64Array[][], from: number): Promise<void> {
    if (slices.length === 0) return;
    await Promise.all(
      NAMES.map(async (name, index) => {
        const handle = await open(this.columnFile(name), constants.O_WRONLY | constants.O_CREAT);
        await handle
          .writev(
            slices.map((columns) => columns[index]),
            from * VALUE_BYTES,
          )
          .finally(() => handle.close());
      }),
    );
    await writeJson(path.join(this.folder, 'index.json'), {
      version: 1,
      known: NAMES.join(),
      cursor: this.cursor,
      last: this.last,
    });
  }

  private columnFile(name: MetricName): string {
    return path.join(this.folder, `${name}.f64`);
  }
}
