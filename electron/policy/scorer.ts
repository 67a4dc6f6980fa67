import { type Layer, layersOf } from './network';
import type { Policy } from './policy';
import { scaleInputs } from './scaling';

/** Runs a policy's network on one observation at a time. */
export class Scorer {
  private readonly layers: Layer[];
  private readonly activations: Float32Array[];

  constructor(private readonly policy: Policy) {
    this.layers = layersOf(policy.network.sizes);
    this.activations = policy.network.sizes.map((size) => new Float32Array(size));
  }

  /** The log-odds of inlining. The features start at `offset`, in the order of `policy.features`. */
  logit(features: Float32Array, offset = 0): number {
    const { layers, activations } = this;
    scaleInputs(this.policy.inputs, features, offset, activations[0]);
    for (let depth = 0; depth < layers.length; depth++) {
      dense(layers[depth], this.policy.network.weights, activations[depth], activations[depth + 1], depth < layers.length - 1 ? 0 : -Infinity);
    }
    return activations[layers.length][0];
  }
}

function dense({ inputs, outputs, matrixAt, biasesAt }: Layer, weights: Float32Array, from: Float32Array, to: Float32Array, floor: number): void {
  for (let unit = 0; unit < outputs; unit++) {
    const row = matrixAt + unit * inputs;
    let total = weights[biasesAt + unit];
    for (let i = 0; i < inputs; i++) total += weights[row + i] * from[i];
    to[unit] = total < floor ? floor : total;
  }
}
