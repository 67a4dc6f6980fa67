import { columnOf, elementCount, MASK_FEATURE, type TensorSpec } from '../compiler/tensor-spec';

/** A float feature that is above this, or not a number, reads as this. `use_def_density` and `weight` can be infinite. */
export const FLOAT_LIMIT = 10_000;

/**
 * How an observation becomes rows for the network. Where the compiler offers several candidates, each feature has a
 * column for each of them, and each legal column is a row: its features, then a flag that marks the last column.
 */
export class Layout {
  /** Numbers in an observation. */
  readonly width: number = 0;
  readonly columns: number;
  readonly rowWidth: number;
  /** Where each feature begins in it. */
  readonly starts: number[] = [];
  private readonly strides: number[];
  private readonly limits: number[];
  private readonly maskAt: number | undefined;
  private readonly buffer: Float32Array | undefined;

  constructor(features: readonly TensorSpec[]) {
    for (const feature of features) {
      this.starts.push(this.width);
      this.width += elementCount(feature);
    }
    this.columns = features.reduce((most, feature) => Math.max(most, elementCount(feature)), 1);
    this.rowWidth = features.length + Number(this.columns > 1);
    this.strides = features.map((feature) => Number(elementCount(feature) > 1));
    this.limits = features.map(({ type }) => (type === 'float' ? FLOAT_LIMIT : Infinity));
    this.maskAt = this.columns > 1 ? this.starts[columnOf(features, MASK_FEATURE)] : undefined;
    this.buffer = this.columns > 1 || this.limits.includes(FLOAT_LIMIT) ? new Float32Array(this.rowWidth) : undefined;
  }

  isLegal(observation: Float32Array, column: number): boolean {
    return this.maskAt === undefined || observation[this.maskAt + column] > 0;
  }

  /** The next call overwrites it. */
  row(observation: Float32Array, column: number): Float32Array {
    const { buffer, starts, strides, limits } = this;
    if (!buffer) return observation;
    for (let i = 0; i < starts.length; i++) {
      const value = observation[starts[i] + strides[i] * column];
      buffer[i] = value < limits[i] ? value : limits[i];
    }
    if (this.columns > 1) buffer[starts.length] = Number(column === this.columns - 1);
    return buffer;
  }

  /** Scores each column, and gives an illegal one -Infinity. A legal one is always above that. */
  score(
    observation: Float32Array,
    scoreRow: (row: Float32Array) => number,
    into = new Float32Array(this.columns),
  ): Float32Array {
    for (let column = 0; column < this.columns; column++) {
      const score = this.isLegal(observation, column) ? scoreRow(this.row(observation, column)) : undefined;
      into[column] = score === undefined ? -Infinity : score > LOWEST_SCORE ? score : LOWEST_SCORE;
    }
    return into;
  }

  /** The legal rows of many observations, with the columns that each observation's rows came from. */
  rowsOf(observations: Float32Array): { rows: Float32Array; legal: number[][] } {
    const at = (index: number): Float32Array => observations.subarray(index * this.width, (index + 1) * this.width);
    const columns = Array.from({ length: this.columns }, (_, column) => column);
    const legal = Array.from({ length: observations.length / this.width }, (_, index) =>
      columns.filter((c) => this.isLegal(at(index), c)),
    );
    const rows = new Float32Array(legal.reduce((count, { length }) => count + length, 0) * this.rowWidth);
    let row = 0;
    legal.forEach((own, index) =>
      own.forEach((column) => rows.set(this.row(at(index), column), row++ * this.rowWidth)),
    );
    return { rows, legal };
  }
}

/** What a score that overflowed counts as. */
export const LOWEST_SCORE = -1e30;
