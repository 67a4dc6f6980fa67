// The part of TFLite's schema.fbs that policies need. Every operator here is used at version 1.

export const FILE_IDENTIFIER = 'TFL3';

/** The places of the fields that are read from another tool's model. */
export const FIELDS = {
  model: { codes: 1, graphs: 2, signatures: 7 },
  code: { oldBuiltin: 0, custom: 1, builtin: 3 },
  graph: { tensors: 0, inputs: 1, outputs: 2, operators: 3 },
  tensor: { shape: 0, type: 1, name: 3 },
  operator: { code: 0, inputs: 1, outputs: 2, customOptions: 5 },
  signature: { inputs: 0, outputs: 1, graph: 4 },
  alias: { name: 0, tensor: 1 },
} as const;
/** The BuiltinOperator of an operator that goes by a name of its own. */
export const CUSTOM_OPERATOR = 32;

export const TENSOR_TYPES = { float: 0, int32_t: 2, int64_t: 4, bool: 6 } as const;
export type TensorType = keyof typeof TENSOR_TYPES;

/** `code` is a BuiltinOperator. `options` is the operator's member of the BuiltinOptions union, 0 for none. */
export const OPERATORS = {
  ADD: { code: 0, options: 11 },
  CONCATENATION: { code: 2, options: 10 },
  FULLY_CONNECTED: { code: 9, options: 8 },
  MUL: { code: 18, options: 21 },
  RELU: { code: 19, options: 0 },
  RESHAPE: { code: 22, options: 0 },
  TANH: { code: 28, options: 0 },
  GATHER: { code: 36, options: 23 },
  SUB: { code: 41, options: 28 },
  DIV: { code: 42, options: 29 },
  CAST: { code: 53, options: 0 },
  ARG_MAX: { code: 56, options: 40 },
  NEG: { code: 59, options: 42 },
  GREATER: { code: 61, options: 44 },
  SELECT: { code: 64, options: 0 },
  LOG: { code: 73, options: 0 },
} as const;
export type OperatorName = keyof typeof OPERATORS;

export interface Tensor {
  name: string;
  type: TensorType;
  shape: number[];
  /** A constant's values. */
  data?: Float32Array | Int32Array;
}

export interface Operator {
  name: OperatorName;
  inputs: Tensor[];
  output: Tensor;
  /** For CONCATENATION and GATHER, whose options begin with it. */
  axis?: number;
}

export interface Model {
  inputs: Tensor[];
  outputs: Tensor[];
  /** In the order in which they run. */
  operators: Operator[];
}
