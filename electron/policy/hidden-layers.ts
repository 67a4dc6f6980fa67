import { Matrices, type Matrix, padded } from './matrices';
import { layersOf } from './network';
import type { Network } from './policy';

/** The kernel multiplies pairs of rows. Only the first is used. */
const ROWS = 2;

/** The hidden layers of a network, for one row at a time. */
export class HiddenLayers {
  /** A WebAssembly memory is dear to make, so a thread keeps one, for the network that it ran last. */
  private static last?: HiddenLayers;

  /** The row goes here, before `run`. */
  readonly input: Float32Array;
  private readonly matrices: Matrices;
  private readonly activations: Matrix[];
  private readonly transposed: Matrix[];
  private biases: Float32Array[] = [];
  private weights?: Float32Array;

  private constructor(private readonly sizes: readonly number[]) {
    const widths = sizes.slice(0, -1).map((size, depth) => (depth === 0 ? size : padded(size)));
    this.matrices = new Matrices(
      widths.reduce((floats, width, depth) => floats + width * (ROWS + (widths[depth + 1] ?? 0)), 0),
    );
    this.activations = widths.map((width) => this.matrices.zeros(ROWS, width));
    this.transposed = widths.slice(1).map((width, depth) => this.matrices.zeros(widths[depth], width));
    this.input = this.activations[0].values;
  }

  /** Good until the next call. */
  static of({ sizes, weights }: Network): HiddenLayers {
    let layers = HiddenLayers.last;
    if (layers?.weights === weights) return layers;
    if (!layers || String(layers.sizes) !== String(sizes)) layers = HiddenLayers.last = new HiddenLayers(sizes);
    layers.load(weights);
    return layers;
  }

  /** The activations of the last hidden layer, or the input if there is none. */
  run(): Float32Array {
    const { activations, transposed, biases } = this;
    for (let depth = 0; depth < transposed.length; depth++) {
      this.matrices.multiply(activations[depth + 1], activations[depth], transposed[depth]);
      const { values } = activations[depth + 1];
      const bias = biases[depth];
      for (let unit = 0; unit < bias.length; unit++) values[unit] = Math.max(0, values[unit] + bias[unit]);
    }
    return activations[transposed.length].values;
  }

  private load(weights: Float32Array): void {
    this.weights = weights;
    this.biases = layersOf(this.sizes)
      .slice(0, -1)
      .map(({ inputs, outputs, matrixAt, biasesAt }, depth) => {
        const { values, columns } = this.transposed[depth];
        for (let unit = 0; unit < outputs; unit++) {
          for (let i = 0; i < inputs; i++) values[i * columns + unit] = weights[matrixAt + unit * inputs + i];
        }
        return weights.subarray(biasesAt, biasesAt + outputs);
      });
  }
}
