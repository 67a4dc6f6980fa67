import { mean, standardDeviation } from '../../shared/statistics';
import type { ScaledInput } from './policy';

/** Keeps a feature that hardly varies in the corpus from swamping the network where it does. */
const MIN_SPREAD = 0.25;
/** LLVM's float features are shares of the largest candidate's, and a thousandth still differs from a hundredth. */
export const FLOAT_GAIN = 10_000;

function shaped({ shape, gain }: Pick<ScaledInput, 'shape' | 'gain'>, value: number): number {
  const x = value * gain;
  return shape === 'tanh' ? Math.tanh(x) : Math.sign(x) * Math.log(1 + Math.abs(x));
}

/** Turns rows into the network's inputs. Most features are as in the row before, so only the others are worked out. */
export class Scaler {
  private readonly columns: Int32Array;
  private readonly values: Float32Array;
  private readonly scaled: Float32Array;

  constructor(private readonly inputs: readonly ScaledInput[]) {
    this.columns = Int32Array.from(inputs, ({ feature }) => feature);
    this.values = new Float32Array(inputs.length).fill(NaN);
    this.scaled = new Float32Array(inputs.length);
  }

  /** The inputs for the row at `rows[offset]`. The next call overwrites them. */
  scale(rows: Float32Array, offset = 0): Float32Array {
    const { inputs, columns, values, scaled } = this;
    for (let i = 0; i < columns.length; i++) {
      const value = rows[offset + columns[i]];
      if (value === values[i]) continue;
      values[i] = value;
      scaled[i] = ((value === 0 ? 0 : shaped(inputs[i], value)) - inputs[i].mean) / inputs[i].spread;
    }
    return scaled;
  }
}

/** Two views of a feature: its logarithm for the order of magnitude, and a tanh that resolves its common values. */
export function fitScaling(feature: number, values: number[], isFloat = false): ScaledInput[] {
  const magnitudes = values
    .filter((value) => value !== 0)
    .map(Math.abs)
    .sort((a, b) => a - b);
  const typical = magnitudes[magnitudes.length >> 1] ?? 1;
  const logGain = isFloat ? FLOAT_GAIN : Math.min(1, 4 / typical);
  const views = [
    { shape: 'log', gain: logGain },
    { shape: 'tanh', gain: 1 / (2 * typical) },
  ] as const;
  return views.map(({ shape, gain }) => {
    const view = { shape, gain: Math.fround(gain) };
    const column = values.map((value) => shaped(view, value));
    return {
      feature,
      ...view,
      mean: Math.fround(mean(column)),
      spread: Math.fround(Math.max(MIN_SPREAD, standardDeviation(column))),
    };
  });
}

/** Whether an integer feature is above zero. The other views are scaled to its typical values, and barely tell 0 from 5. */
export function signView(feature: number): ScaledInput {
  return { feature, shape: 'tanh', gain: 0.5, mean: 0.5, spread: 0.5 };
}
