import { sum } from '../../../shared/statistics';
import { Layout } from '../../policy/layout';
import { Matrices, type Matrix, padded } from '../../policy/matrices';
import { type Layer, layersOf, weightCount } from '../../policy/network';
import type { ScoringNetwork } from '../../policy/policy';
import { Scaler } from '../../policy/scaling';

export const BATCH_ROWS = 128;

interface BatchLayer extends Layer {
  /** [output][input], as stored, and its transpose. */
  matrix: Matrix;
  transposed: Matrix;
  matrixGradient: Matrix;
}

/** A policy's network over a fixed set of rows, run forward and backward on a batch of them at a time. */
export class BatchNetwork {
  private readonly inputs: Float32Array;
  private readonly matrices: Matrices;
  private readonly layers: BatchLayer[];
  private readonly activations: Matrix[];
  /** The loss's slope at each layer's output. */
  private readonly slopes: Matrix[];
  private readonly gradient: Float32Array;

  constructor(policy: ScoringNetwork, rows: Float32Array) {
    const { sizes } = policy.network;
    const { rowWidth } = new Layout(policy.features);
    const rowCount = rows.length / rowWidth;
    this.inputs = new Float32Array(rowCount * sizes[0]);
    const scaler = new Scaler(policy.inputs);
    for (let row = 0; row < rowCount; row++) this.inputs.set(scaler.scale(rows, row * rowWidth), row * sizes[0]);
    const widths = sizes.map(padded);
    const matrices = new Matrices(3 * weightCount(widths) + 2 * BATCH_ROWS * sum(widths));
    this.matrices = matrices;
    this.activations = widths.map((width) => matrices.zeros(BATCH_ROWS, width));
    this.slopes = widths.slice(1).map((width) => matrices.zeros(BATCH_ROWS, width));
    this.layers = layersOf(sizes).map((layer, depth) => ({
      ...layer,
      matrix: matrices.zeros(widths[depth + 1], widths[depth]),
      transposed: matrices.zeros(widths[depth], widths[depth + 1]),
      matrixGradient: matrices.zeros(widths[depth + 1], widths[depth]),
    }));
    this.gradient = new Float32Array(weightCount(sizes));
  }

  /** The logits of up to `BATCH_ROWS` rows. */
  forward(weights: Float32Array, rows: readonly number[]): number[] {
    const { layers, activations } = this;
    const width = layers[0].inputs;
    rows.forEach((row, slot) =>
      activations[0].values.set(this.inputs.subarray(row * width, (row + 1) * width), slot * activations[0].columns),
    );
    layers.forEach((layer, depth) => {
      loadLayer(layer, weights);
      this.matrices.multiply(activations[depth + 1], activations[depth], layer.transposed);
      activate(
        activations[depth + 1],
        weights.subarray(layer.biasesAt, layer.biasesAt + layer.outputs),
        depth < layers.length - 1,
      );
    });
    const output = activations[layers.length];
    return rows.map((_, slot) => output.values[slot * output.columns]);
  }

  /** The loss's gradient in the weights, from its slope in each logit of the last `forward`. The array is reused. */
  backward(logitSlopes: readonly number[]): Float32Array {
    const { layers, activations, slopes } = this;
    const last = slopes[layers.length - 1];
    last.values.fill(0);
    logitSlopes.forEach((slope, slot) => (last.values[slot * last.columns] = slope));
    for (let depth = layers.length - 1; depth >= 0; depth--) {
      const layer = layers[depth];
      this.matrices.multiplyTransposed(layer.matrixGradient, slopes[depth], activations[depth]);
      storeGradient(layer, slopes[depth], this.gradient);
      if (depth === 0) break;
      this.matrices.multiply(slopes[depth - 1], slopes[depth], layer.matrix);
      blockInactive(slopes[depth - 1].values, activations[depth].values);
    }
    return this.gradient;
  }
}

function loadLayer({ inputs, outputs, matrixAt, matrix, transposed }: BatchLayer, weights: Float32Array): void {
  const { values, columns } = transposed;
  for (let unit = 0; unit < outputs; unit++) {
    const row = matrixAt + unit * inputs;
    matrix.values.set(weights.subarray(row, row + inputs), unit * matrix.columns);
    for (let i = 0; i < inputs; i++) values[i * columns + unit] = weights[row + i];
  }
}

function activate({ values, columns }: Matrix, biases: Float32Array, rectify: boolean): void {
  for (let start = 0; start < values.length; start += columns) {
    for (let unit = 0; unit < biases.length; unit++) {
      const total = values[start + unit] + biases[unit];
      // max(total, 0) without a branch, which would be mispredicted half of the time.
      values[start + unit] = rectify ? (total + Math.abs(total)) / 2 : total;
    }
  }
}

function blockInactive(slopes: Float32Array, activations: Float32Array): void {
  for (let i = 0; i < slopes.length; i++) slopes[i] *= Number(activations[i] > 0);
}

function storeGradient(
  { inputs, outputs, matrixAt, biasesAt, matrixGradient }: BatchLayer,
  { values, columns }: Matrix,
  into: Float32Array,
): void {
  for (let unit = 0; unit < outputs; unit++) {
    const row = unit * matrixGradient.columns;
    into.set(matrixGradient.values.subarray(row, row + inputs), matrixAt + unit * inputs);
  }
  into.fill(0, biasesAt, biasesAt + outputs);
  for (let start = 0; start < values.length; start += columns) {
    for (let unit = 0; unit < outputs; unit++) into[biasesAt + unit] += values[start + unit];
  }
}
