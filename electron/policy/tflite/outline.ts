import { CUSTOM_OPERATOR, FIELDS } from './schema';
import { Table } from './table';

export interface TensorOutline {
  name: string;
  /** A TensorType of the schema. */
  type: number;
  shape: number[];
  /** Its name in the signature, by which a runtime knows it. */
  key: string;
}

/** What goes into and out of a model's first graph, which is the one that LLVM runs. */
export interface Outline {
  /** The converter keeps an input that no operator reads. */
  inputs: (TensorOutline & { isRead: boolean })[];
  outputs: TensorOutline[];
  /** The place of that graph's signature among the model's. */
  signature: number;
  operators: number;
  customOperators: string[];
}

/** Throws if the bytes are no TFLite model. */
export function outlineOfModel(bytes: Uint8Array): Outline {
  const model = Table.ofModel(bytes);
  const graphs = model.tables(FIELDS.model.graphs);
  if (graphs.length === 0) throw new Error('it holds no graph');
  const [main] = graphs;
  const tensors = main.tables(FIELDS.graph.tensors);
  const signatures = model.tables(FIELDS.model.signatures);
  const signature = Math.max(
    0,
    signatures.findIndex((one) => one.integer(FIELDS.signature.graph) === 0),
  );
  const tensorAt = (index: number, side: 'inputs' | 'outputs'): TensorOutline => {
    const [tensor, aliases] = [tensors[index], signatures.at(signature)?.tables(FIELDS.signature[side])];
    const name = tensor.text(FIELDS.tensor.name);
    const key = aliases?.find((alias) => alias.integer(FIELDS.alias.tensor) === index)?.text(FIELDS.alias.name) ?? name;
    return { name, key, type: tensor.byte(FIELDS.tensor.type), shape: tensor.integers(FIELDS.tensor.shape) };
  };
  const outputs = main.integers(FIELDS.graph.outputs);
  const operands = main.tables(FIELDS.graph.operators).flatMap((operator) => operator.integers(FIELDS.operator.inputs));
  const read = new Set([...operands, ...outputs]);
  return {
    inputs: main
      .integers(FIELDS.graph.inputs)
      .map((index) => ({ ...tensorAt(index, 'inputs'), isRead: read.has(index) })),
    outputs: outputs.map((index) => tensorAt(index, 'outputs')),
    signature,
    operators: graphs.flatMap((graph) => graph.tables(FIELDS.graph.operators)).length,
    customOperators: model
      .tables(FIELDS.model.codes)
      .filter((code) => code.byte(FIELDS.code.oldBuiltin) === CUSTOM_OPERATOR)
      .map((code) => code.text(FIELDS.code.custom)),
  };
}
