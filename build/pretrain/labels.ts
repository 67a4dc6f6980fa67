import type { TensorSpec } from '../../electron/compiler/tensor-spec';

/** At -Oz, LLVM inlines what costs nothing. The searches gained next to nothing by keeping such a call, so none is labelled. */
export const MOST_COST = 0;

/** A function with calls that LLVM refuses. It goes away only when all of them are inlined, in every module. */
export interface Callee {
  /** The bytes that the executable then loses with it. */
  freed: number;
  /** Each with the bytes that its inlined copies take. */
  calls: { row: number; bytes: number }[];
}

/** What the advisor was asked in one build of a project, and the bytes that hang on its answers. */
export interface Labels {
  features: TensorSpec[];
  rows: Float32Array;
  callees: Callee[];
  plainText: number;
}

export interface Lesson extends Labels {
  /** How many times a loss in this project weighs more than a gain. */
  caution: number;
}

export function rowOf({ rows, features }: Pick<Labels, 'rows' | 'features'>, at: number): Float32Array {
  return rows.subarray(at * features.length, (at + 1) * features.length);
}
