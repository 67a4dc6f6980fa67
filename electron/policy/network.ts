import type { Random } from '../../shared/random';
import type { Network } from './policy';

/** Where a layer lies in `Network.weights`. */
export interface Layer {
  inputs: number;
  outputs: number;
  matrixAt: number;
  biasesAt: number;
}

export function layersOf(sizes: readonly number[]): Layer[] {
  let at = 0;
  return sizes.slice(1).map((outputs, index) => {
    const layer = { inputs: sizes[index], outputs, matrixAt: at, biasesAt: at + sizes[index] * outputs };
    at = layer.biasesAt + outputs;
    return layer;
  });
}

export function weightCount(sizes: readonly number[]): number {
  return layersOf(sizes).reduce((count, { inputs, outputs }) => count + (inputs + 1) * outputs, 0);
}

/** The last layer starts at zero, so that an input which training never moves has no say. */
export function randomNetwork(sizes: number[], random: Random): Network {
  const weights = new Float32Array(weightCount(sizes));
  for (const { inputs, matrixAt, biasesAt } of layersOf(sizes).slice(0, -1)) {
    for (let i = matrixAt; i < biasesAt; i++) weights[i] = random.normal() / Math.sqrt(inputs);
  }
  return { sizes, weights };
}

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}
