import { messageOf, UserError } from '../../../shared/errors';
import { columnOf, elementCount, type TensorSpec, tensorsOf } from '../../compiler/tensor-spec';
import { requireFeatures } from '../bind';
import { actionSpaceOf } from '../distributions';
import { Layout } from '../layout';
import type { Model } from '../model';
import type { ForeignModel } from './foreign-model';
import { loadInterpreter } from './litert';
import { type Outline, outlineOfModel, type TensorOutline } from './outline';
import { TENSOR_TYPES } from './schema';
import { SELECTOR, selectorBytes, withSignedSelector } from './selector';

/** TF-Agents gives every policy these inputs, and LLVM leaves them at zero. */
const STEP_INPUTS = ['discount', 'reward', 'step_type'];

interface Codec {
  read(bytes: DataView): number;
  write(bytes: DataView, index: number, value: number): void;
}

const CODECS: Record<number, Codec | undefined> = {
  [TENSOR_TYPES.float]: {
    read: (bytes) => bytes.getFloat32(0, true),
    write: (bytes, index, value) => bytes.setFloat32(4 * index, value, true),
  },
  [TENSOR_TYPES.int32_t]: {
    read: (bytes) => bytes.getInt32(0, true),
    write: (bytes, index, value) => bytes.setInt32(4 * index, Math.min(value, 2 ** 31 - 1), true),
  },
  [TENSOR_TYPES.int64_t]: {
    read: (bytes) => Number(bytes.getBigInt64(0, true)),
    write: (bytes, index, value) =>
      bytes.setBigInt64(8 * index, BigInt(Number.isFinite(value) ? Math.trunc(value) : 0), true),
  },
};

/** A runtime is dear to start, so a thread keeps one, for the model that it ran last. */
let last: { foreign: ForeignModel; model: Promise<Model> } | undefined;

export function openForeignModel(foreign: ForeignModel): Promise<Model> {
  const description = (one: ForeignModel): string => JSON.stringify({ ...one, tflite: undefined });
  if (
    !last ||
    description(last.foreign) !== description(foreign) ||
    Buffer.compare(last.foreign.tflite, foreign.tflite)
  )
    last = { foreign, model: start(foreign) };
  return last.model;
}

/** The inputs that the compiler must supply, by the names of its features. */
export function featuresOf({ inputs }: Outline): TensorOutline[] {
  return inputs
    .map((input) => ({ ...input, name: featureName(input) }))
    .filter(({ name, isRead }) => isRead && ![...STEP_INPUTS, SELECTOR].includes(name));
}

function featureName({ name }: TensorOutline): string {
  return name.replace(/^(action|serving_default)_|:0$/g, '');
}

async function start(foreign: ForeignModel): Promise<Model> {
  const { name, outputSpec } = foreign;
  const { tflite, outline } = readModel(foreign);
  const { tensor_spec: decision } = outputSpec[0];
  const wanted = `${decision.name}:${decision.port}`;
  const output = outline.outputs.find((one) => one.name === wanted);
  if (!output) {
    const names = outline.outputs.map((one) => one.name).join(', ');
    throw new UserError(`${name} has no output ${wanted}, only ${names}. Use the output spec that was made with it.`);
  }
  const [inputs, { read }] = [featuresOf(outline), codecOf(output, foreign)];
  const writers = inputs.map((input) => codecOf(input, foreign).write);
  const selector = selectorInput(outline, foreign);
  const interpreter = await loadInterpreter(tflite, outline.signature).catch((error: unknown) => {
    throw cannotRun(foreign, outline, error);
  });
  if (selector) {
    const fill = (bytes: DataView): void =>
      selectorBytes(foreign.selector!).forEach((byte, at) => bytes.setUint8(at, byte));
    interpreter.write(interpreter.inputKeys.indexOf(selector.key), fill);
  }
  const slots = inputs.map(({ key }) => interpreter.inputKeys.indexOf(key));
  const outputSlot = interpreter.outputKeys.indexOf(output.key);
  const run = (): number => {
    try {
      return read(interpreter.run()[outputSlot]);
    } catch (error) {
      throw cannotRun(foreign, outline, error);
    }
  };
  // LiteRT looks for the operators only when it first runs them.
  run();

  return {
    bind(features) {
      const starts = startsIn(tensorsOf(features), inputs);
      const counts = inputs.map(elementCount);
      const checked = answerCheck(features, foreign);
      return (observation) => {
        slots.forEach((slot, input) =>
          interpreter.write(slot, (bytes) => {
            for (let i = 0; i < counts[input]; i++) writers[input](bytes, i, observation[starts[input] + i]);
          }),
        );
        return checked(run(), observation);
      };
    },
  };
}

function readModel({ tflite: stored, name, selector }: ForeignModel): { tflite: Uint8Array; outline: Outline } {
  try {
    const tflite = selector === undefined ? stored : withSignedSelector(stored);
    return { tflite, outline: outlineOfModel(tflite) };
  } catch (error) {
    throw new UserError(`${name} is damaged, or no TFLite model (${messageOf(error)}). Copy or convert it again.`);
  }
}

function codecOf({ name, type }: TensorOutline, foreign: ForeignModel): Codec {
  const codec = CODECS[type];
  if (codec) return codec;
  throw new UserError(`In ${foreign.name}, ${name} is not float32, int32 or int64. Convert it with LLVM's own types.`);
}

function cannotRun({ name }: ForeignModel, { customOperators }: Outline, error: unknown): UserError {
  const cause = customOperators.length > 0 ? `it lacks the operators ${customOperators.join(', ')}.` : messageOf(error);
  return new UserError(`LiteRT cannot run ${name}: ${cause}\nConvert the model again, with built-in operators only.`);
}

/** Like LLVM, it refuses a combined model without a choice, and a choice in any other. */
function selectorInput({ inputs }: Outline, { name, selector }: ForeignModel): TensorOutline | undefined {
  const input = inputs.find((one) => featureName(one) === SELECTOR);
  if (input && selector === undefined)
    throw new UserError(`${name} combines several models. Choose one by putting @ and its name after the folder's.`);
  if (input && (elementCount(input) !== 2 || input.type !== TENSOR_TYPES.int64_t))
    throw new UserError(`In ${name}, ${SELECTOR} is not two 64-bit numbers. Convert it with LLVM's own types.`);
  if (!input && selector !== undefined)
    throw new UserError(`${name} is a single model, with no ${SELECTOR}. Leave out @${selector}.`);
  return input;
}

/** Where each input begins in an observation. The converter may add a batch dimension, so only the counts must agree. */
function startsIn(features: TensorSpec[], inputs: TensorOutline[]): number[] {
  const describe = (tensor: { name: string; shape: number[] }): string =>
    elementCount(tensor) > 1 ? `${tensor.name} (${elementCount(tensor)} values)` : tensor.name;
  requireFeatures(inputs.map(describe), features.map(describe));
  const { starts } = new Layout(features);
  return inputs.map(({ name }) => starts[columnOf(features, name)]);
}

/** An illegal choice would crash clang. */
function answerCheck(
  features: TensorSpec[],
  { name, outputSpec }: ForeignModel,
): (answer: number, observation: Float32Array) => number {
  const layout = new Layout(features);
  const space = actionSpaceOf(features, outputSpec[0].tensor_spec);
  return (answer, observation) => {
    if (space === 'binary') return Number(answer !== 0);
    if (
      space === 'continuous'
        ? Number.isFinite(answer)
        : answer >= 0 && answer < layout.columns && layout.isLegal(observation, answer)
    )
      return answer;
    throw new UserError(`${name} answered ${answer}, which is not legal there. Check that it was made for this LLVM.`);
  };
}
