import { Layout } from './layout';
import { type Layer, layersOf } from './network';
import type { Policy } from './policy';
import { scaleInputs } from './scaling';

/** Runs a policy's network on one observation at a time. Features are in the order of `policy.features`. */
export class Scorer {
  private readonly layout: Layout;
  private readonly layers: Layer[];
  private readonly activations: Float32Array[];
  private readonly scores: Float32Array<ArrayBuffer>;

  constructor(private readonly policy: Policy) {
    this.layout = new Layout(policy.features);
    this.layers = layersOf(policy.network.sizes);
    this.activations = policy.network.sizes.map((size) => new Float32Array(size));
    this.scores = new Float32Array(this.layout.columns);
  }

  /** A logit for each column of the observation: see `Layout`. The next call overwrites them. */
  logits(observation: Float32Array): Float32Array {
    return this.layout.score(observation, this.logit, this.scores);
  }

  /** The network's output for one row. An inlining observation is its own row, and this is the log-odds of inlining. */
  readonly logit = (row: Float32Array): number => {
    const { layers, activations, policy: { inputs, network } } = this;
    scaleInputs(inputs, row, 0, activations[0]);
    for (let depth = 0; depth < layers.length; depth++) {
      dense(layers[depth], network.weights, activations[depth], activations[depth + 1], depth < layers.length - 1 ? 0 : -Infinity);
    }
    return activations[layers.length][0];
  };
}

/** Four units at a time: each sum waits for its last addition, so one alone would leave the processor idle. */
function dense({ inputs, outputs, matrixAt, biasesAt }: Layer, weights: Float32Array, from: Float32Array, to: Float32Array, floor: number): void {
  let unit = 0;
  for (; unit + 4 <= outputs; unit += 4) {
    let a = weights[biasesAt + unit], b = weights[biasesAt + unit + 1], c = weights[biasesAt + unit + 2], d = weights[biasesAt + unit + 3];
    for (let i = 0, at = matrixAt + unit * inputs; i < inputs; i++, at++) {
      const x = from[i];
      a += weights[at] * x;
      b += weights[at + inputs] * x;
      c += weights[at + 2 * inputs] * x;
      d += weights[at + 3 * inputs] * x;
    }
    to[unit] = Math.max(floor, a);
    to[unit + 1] = Math.max(floor, b);
    to[unit + 2] = Math.max(floor, c);
    to[unit + 3] = Math.max(floor, d);
  }
  for (; unit < outputs; unit++) {
    let total = weights[biasesAt + unit];
    for (let i = 0; i < inputs; i++) total += weights[matrixAt + unit * inputs + i] * from[i];
    to[unit] = Math.max(floor, total);
  }
}
