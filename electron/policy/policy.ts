import type { Measure } from '../../shared/measure';
import type { ProblemName } from '../../shared/run-config';
import type { TensorSpec } from '../compiler/tensor-spec';

/** One network input: `(shape(feature * gain) - mean) / spread`. */
export interface ScaledInput {
  /** An index into a row of the policy's `features`: see `Layout`. */
  feature: number;
  /** `log` is `sign(x) * ln(1 + |x|)`. */
  shape: 'log' | 'tanh';
  gain: number;
  mean: number;
  spread: number;
}

/**
 * A dense network with ReLU between its layers. `sizes` runs from the inputs to the outputs.
 * `weights` holds each layer in turn: its matrix as [output][input], then its biases.
 */
export interface Network {
  sizes: number[];
  weights: Float32Array;
}

/** An entry of LLVM's `output_spec.json`. */
export interface OutputSpecEntry {
  logging_name: string;
  tensor_spec: TensorSpec;
}

/**
 * The entire policy, model and output spec together, as one plain value that crosses threads.
 * Its network gives one logit a candidate; `distributions.ts` turns those into a reply.
 */
export interface Policy {
  problem: ProblemName;
  /** The compiler's tensors that the model reads, bound by name. */
  features: TensorSpec[];
  inputs: ScaledInput[];
  network: Network;
  /** The first entry is the decision. */
  outputSpec: [OutputSpecEntry, ...OutputSpecEntry[]];
  /** What it was trained to lower. Without it, its problem's default. */
  measure?: Measure;
}

export function withWeights(policy: Policy, weights: Float32Array): Policy {
  return { ...policy, network: { sizes: policy.network.sizes, weights } };
}
