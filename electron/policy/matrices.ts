import kernel from './matmul.wat';

type Matmul = (
  c: number,
  a: number,
  b: number,
  rows: number,
  depth: number,
  columns: number,
  rowStride: number,
  depthStride: number,
) => void;

export interface Matrix {
  rows: number;
  columns: number;
  values: Float32Array;
}

const PAGE_BYTES = 1 << 16;
const FLOAT_BYTES = 4;
const TILE = 16;

let compiled: WebAssembly.Module | undefined;

/** Rounds a matrix's side up to what the kernel works in. */
export function padded(extent: number): number {
  return Math.ceil(extent / TILE) * TILE;
}

/** Matrices in the memory of a WebAssembly SIMD kernel, which multiplies them about ten times faster than JavaScript. */
export class Matrices {
  private readonly memory: WebAssembly.Memory;
  private readonly matmul: Matmul;
  private usedBytes = 0;

  constructor(capacityInFloats: number) {
    this.memory = new WebAssembly.Memory({ initial: Math.ceil((capacityInFloats * FLOAT_BYTES) / PAGE_BYTES) });
    compiled ??= new WebAssembly.Module(Uint8Array.from(kernel));
    this.matmul = new WebAssembly.Instance(compiled, { host: { memory: this.memory } }).exports.matmul as Matmul;
  }

  /** A product must have an even number of rows, and `padded` columns. */
  zeros(rows: number, columns: number): Matrix {
    const values = new Float32Array(this.memory.buffer, this.usedBytes, rows * columns);
    this.usedBytes += values.byteLength;
    return { rows, columns, values };
  }

  /** product = a × b */
  multiply(product: Matrix, a: Matrix, b: Matrix): void {
    this.run(product, a, b, a.columns, 1);
  }

  /** product = aᵀ × b */
  multiplyTransposed(product: Matrix, a: Matrix, b: Matrix): void {
    this.run(product, a, b, 1, a.columns);
  }

  private run(product: Matrix, a: Matrix, b: Matrix, rowStride: number, depthStride: number): void {
    this.matmul(
      product.values.byteOffset,
      a.values.byteOffset,
      b.values.byteOffset,
      product.rows,
      b.rows,
      product.columns,
      rowStride * FLOAT_BYTES,
      depthStride * FLOAT_BYTES,
    );
  }
}
