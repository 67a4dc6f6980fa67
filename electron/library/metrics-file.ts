import { type FileHandle, open } from 'node:fs/promises';
import CRC32 from 'crc-32';
import pLimit from 'p-limit';
import { UserError } from '../../shared/errors';
import { rolloutsOf } from '../../shared/metrics';
import type { MetricsCursor, MetricValues } from '../../shared/run-summary';
import { ifPresent } from '../files';

export const START: MetricsCursor = { rows: 0, bytes: 0, mark: 0 };

/** About 2 ms of parsing, and the longest line allowed. */
const SLICE_BYTES = 256 * 1024;
/** Enough to hold a line's timings, which no second attempt at a step repeats. */
const MARK_BYTES = 4096;
const NEWLINE = 0x0a;

/** However many runs are being read, the event loop gets a turn between any two slices. */
const oneSliceAtATime = pLimit(1);

export interface MetricsSlice {
  rows: MetricValues[];
  cursor: MetricsCursor;
}

/** An open `metrics.jsonl`, which the training process may append to or rewrite at any time. */
export class MetricsFile {
  private constructor(
    private readonly path: string,
    private readonly handle: FileHandle | undefined,
  ) {}

  /** A file that is not there yet reads as empty. */
  static async read<T>(path: string, reader: (file: MetricsFile) => Promise<T>): Promise<T> {
    const handle = await ifPresent(open(path));
    try {
      return await reader(new MetricsFile(path, handle));
    } finally {
      await handle?.close();
    }
  }

  async size(): Promise<number> {
    return (await this.handle?.stat())?.size ?? 0;
  }

  /** Whether the file still begins with the lines that the cursor has passed. */
  async continues(cursor: MetricsCursor): Promise<boolean> {
    return cursor.bytes <= (await this.size()) && cursor.mark === (await this.markAt(cursor.bytes));
  }

  /** The whole lines after the cursor. What follows the last newline is a line still being written. */
  async *slices(after: MetricsCursor): AsyncGenerator<MetricsSlice> {
    for (let slice = await this.next(after); slice; slice = await this.next(slice.cursor)) yield slice;
  }

  private next(after: MetricsCursor): Promise<MetricsSlice | undefined> {
    return oneSliceAtATime(async () => {
      const bytes = await this.range(after.bytes, SLICE_BYTES);
      const end = bytes.lastIndexOf(NEWLINE);
      if (end < 0 && bytes.length === SLICE_BYTES) throw this.damaged(after.rows);
      if (end < 0) return undefined;
      const rows = bytes
        .toString('utf8', 0, end)
        .split('\n')
        .map((line, index) => this.parse(line, after.rows + index));
      const reached = after.bytes + end + 1;
      return { rows, cursor: { rows: after.rows + rows.length, bytes: reached, mark: await this.markAt(reached) } };
    });
  }

  private parse(line: string, row: number): MetricValues {
    try {
      const values = JSON.parse(line) as MetricValues;
      values.rollouts = rolloutsOf(values);
      if (typeof values.step === 'number') return values;
    } catch {
      // Reported below, with the line's number.
    }
    throw this.damaged(row);
  }

  private damaged(row: number): UserError {
    return new UserError(`Line ${row + 1} of ${this.path} is not a step's metrics. Correct or remove that line.`);
  }

  private async markAt(bytes: number): Promise<number> {
    const length = Math.min(bytes, MARK_BYTES);
    return CRC32.buf(await this.range(bytes - length, length));
  }

  private async range(position: number, length: number): Promise<Buffer> {
    if (!this.handle) return Buffer.alloc(0);
    const { buffer, bytesRead } = await this.handle.read(Buffer.allocUnsafe(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  }
}
