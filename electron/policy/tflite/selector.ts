// A combined model holds several policies, and compares its `model_selector` input with a hash of their names.
import { createHash } from 'node:crypto';
import { FIELDS, TENSOR_TYPES } from './schema';
import { Table } from './table';

export const SELECTOR = 'model_selector';

const UINT64 = 12;
const BUILTINS = { SQUEEZE: 43, EQUAL: 71 };

/** LLVM sends the name's MD5 as two 64-bit numbers, the high one first. */
export function selectorBytes(name: string): Buffer {
  const digest = createHash('md5').update(name).digest();
  return Buffer.concat([digest.subarray(8), digest.subarray(0, 8)]);
}

/**
 * TFLite has no operators for unsigned 64-bit numbers. So the converter writes the two that touch the selector as custom
 * ones, which no runtime has: a slice that drops its batch dimension, and the comparison. This gives a copy in which the
 * numbers are signed and the two are built in, which changes no result. Any other use of them stays custom.
 */
export function withSignedSelector(tflite: Uint8Array): Uint8Array {
  const copy = new Uint8Array(tflite);
  const model = Table.ofModel(copy);
  const graphs = model.tables(FIELDS.model.graphs);
  const isUnsigned = (tensor: Table): boolean => tensor.byte(FIELDS.tensor.type) === UINT64;
  const shapeOf = (tensor: Table): number[] => tensor.integers(FIELDS.tensor.shape);
  const operations = graphs.flatMap((graph) => {
    const tensors = graph.tables(FIELDS.graph.tensors);
    return graph.tables(FIELDS.graph.operators).map((operator) => ({
      operator,
      input: tensors[operator.integers(FIELDS.operator.inputs)[0]],
      output: tensors[operator.integers(FIELDS.operator.outputs)[0]],
    }));
  });

  model.tables(FIELDS.model.codes).forEach((code, index) => {
    const name = code.text(FIELDS.code.custom);
    const uses = operations.filter(({ operator }) => operator.integer(FIELDS.operator.code) === index);
    const becomes = (builtin: number): void => {
      code.setByte(FIELDS.code.oldBuiltin, builtin);
      code.setInteger(FIELDS.code.builtin, builtin);
      for (const { operator } of uses) operator.remove(FIELDS.operator.customOptions);
    };
    if (name === 'Equal' && uses.every(({ input }) => isUnsigned(input))) becomes(BUILTINS.EQUAL);
    if (name !== 'StridedSlice') return;
    if (uses.every(({ input, output }) => isUnsigned(input) && `${shapeOf(input)} ${shapeOf(output)}` === '1,2 2')) {
      becomes(BUILTINS.SQUEEZE);
      for (const { operator } of uses) operator.shorten(FIELDS.operator.inputs, 1);
    }
  });
  for (const tensor of graphs.flatMap((graph) => graph.tables(FIELDS.graph.tensors)).filter(isUnsigned))
    tensor.setByte(FIELDS.tensor.type, TENSOR_TYPES.int64_t);
  return copy;
}
