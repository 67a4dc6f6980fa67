import { Builder } from 'flatbuffers';
import {
  FILE_IDENTIFIER,
  type Model,
  type Operator,
  type OperatorName,
  OPERATORS,
  type Tensor,
  TENSOR_TYPES,
} from './schema';

const SCHEMA_VERSION = 3;
/** Runtimes read constants in place, with vector instructions. */
const DATA_ALIGNMENT = 16;

/** A table's field. Fields are listed in the schema's order; `undefined` leaves one at its default. */
type Field = { int8: number } | { int32: number } | { offset: number } | undefined;

/** The bytes of a `.tflite` file. */
export function encodeModel(model: Model): Uint8Array {
  const builder = new Builder();
  // LLVM takes tensors 0..N-1 for the inputs, so they come first.
  const tensors = [
    ...new Set([...model.inputs, ...model.operators.flatMap(({ inputs, output }) => [...inputs, output])]),
  ];
  const constants = tensors.filter((tensor) => tensor.data);
  const codes = [...new Set(model.operators.map(({ name }) => name))];
  const indices = (list: Tensor[]): Field =>
    integers(
      builder,
      list.map((tensor) => tensors.indexOf(tensor)),
    );

  const subgraph = table(builder, [
    // Buffer 0 is the empty one, for the tensors that are not constants.
    tables(
      builder,
      tensors.map((tensor) => tensorTable(builder, tensor, constants.indexOf(tensor) + 1)),
    ),
    indices(model.inputs),
    indices(model.outputs),
    tables(
      builder,
      model.operators.map((operator) =>
        table(builder, [
          { int32: codes.indexOf(operator.name) },
          indices(operator.inputs),
          indices([operator.output]),
          ...optionFields(builder, operator),
        ]),
      ),
    ),
    text(builder, 'main'),
  ]);
  const root = table(builder, [
    { int32: SCHEMA_VERSION },
    tables(
      builder,
      codes.map((name) => operatorCodeTable(builder, name)),
    ),
    tables(builder, [subgraph]),
    text(builder, 'Written by Whittle'),
    tables(builder, [
      table(builder, []),
      ...constants.map(({ data }) => table(builder, [data && bytes(builder, data)])),
    ]),
  ]);
  builder.finish(root, FILE_IDENTIFIER);
  return builder.asUint8Array();
}

function tensorTable(builder: Builder, { shape, type, name }: Tensor, buffer: number): number {
  return table(builder, [
    integers(builder, shape),
    { int8: TENSOR_TYPES[type] },
    { int32: buffer },
    text(builder, name),
  ]);
}

/** Runtimes before TensorFlow 2.4 read the code from the first field, later ones from the last. */
function operatorCodeTable(builder: Builder, name: OperatorName): number {
  const { code } = OPERATORS[name];
  return table(builder, [{ int8: code }, undefined, { int32: 1 }, { int32: code }]);
}

function optionFields(builder: Builder, { name, axis, output }: Operator): Field[] {
  const { options } = OPERATORS[name];
  if (options === 0) return [];
  const first =
    name === 'ARG_MAX' ? { int8: TENSOR_TYPES[output.type] } : axis === undefined ? undefined : { int32: axis };
  return [{ int8: options }, { offset: table(builder, first ? [first] : []) }];
}

function table(builder: Builder, fields: Field[]): number {
  builder.startObject(fields.length);
  fields.forEach((field, slot) => {
    if (field === undefined) return;
    if ('int8' in field) builder.addFieldInt8(slot, field.int8, 0);
    else if ('int32' in field) builder.addFieldInt32(slot, field.int32, 0);
    else builder.addFieldOffset(slot, field.offset, 0);
  });
  return builder.endObject();
}

function text(builder: Builder, value: string): Field {
  return { offset: builder.createString(value) };
}

// A flatbuffer is built from its end, so each vector is written backwards.

function tables(builder: Builder, offsets: number[]): Field {
  builder.startVector(4, offsets.length, 4);
  for (const offset of offsets.toReversed()) builder.addOffset(offset);
  return { offset: builder.endVector() };
}

function integers(builder: Builder, values: number[]): Field {
  builder.startVector(4, values.length, 4);
  for (const value of values.toReversed()) builder.addInt32(value);
  return { offset: builder.endVector() };
}

function bytes(builder: Builder, data: ArrayBufferView): Field {
  builder.startVector(1, data.byteLength, DATA_ALIGNMENT);
  for (const byte of new Int8Array(data.buffer, data.byteOffset, data.byteLength).toReversed()) builder.addInt8(byte);
  return { offset: builder.endVector() };
}
