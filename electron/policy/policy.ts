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

/** Where a yes or no is left to LLVM, since a network's answers far from its training are guesses. Features index a row. */
export interface Deferral {
  /** The network answers while each of these features is within its range. */
  ranges: { feature: number; low: number; high: number }[];
  /** LLVM's heuristic, as a model can have it: a model is never told the heuristic's own choice. It says yes up to `atMost`. */
  rule: { feature: number; atMost: number };
}

/** An entry of LLVM's `output_spec.json`. */
export interface OutputSpecEntry {
  logging_name: string;
  tensor_spec: TensorSpec;
}

export interface FunctionWeights {
  name: string;
  /** For the policy's network. */
  weights: Float32Array;
}

/** How one module of a profiled program is allocated. */
export interface ModuleChoice {
  name: string;
  /** See `ALLOCATOR_OPTIONS`. */
  options: string[];
  /** The network answers in the functions that are not among them. Without the list, LLVM's own advisor answers in all. */
  functions?: FunctionWeights[];
  /** For the launcher: the end of its source's path, and its estimated instructions under LLVM when it was tuned. */
  source?: string;
  estimate?: number;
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
  /** Without it, the network always answers. */
  deferral?: Deferral;
  /** What it was trained to lower: see `measureOfCheckpoint`. Without it, its problem's default. */
  measure?: string;
  /** It runs with LLVM's growth limit lifted: see `growthFlags`. */
  unlimited?: boolean;
  /** The JSON of the IR2Vec vocabulary that clang needs for the embeddings among its features. */
  vocabulary?: string;
  /** Other weights for its network. The launcher tries them all, and keeps the best for each function. */
  alternatives?: Float32Array[];
  /** Where it is tuned on a profiled program. A module that is not among them is left to LLVM. */
  choices?: ModuleChoice[];
  /** A choice that has been made for the module in hand. It is never stored. */
  functions?: FunctionWeights[];
}

/** The part of a policy that turns features into a score. */
export type ScoringNetwork = Pick<Policy, 'features' | 'inputs' | 'network' | 'deferral'>;

export function outputSpecOf(decision: TensorSpec): Policy['outputSpec'] {
  return [{ logging_name: decision.name, tensor_spec: { ...decision, name: 'StatefulPartitionedCall' } }];
}

export function withWeights(policy: Policy, weights: Float32Array): Policy {
  return { ...policy, network: { sizes: policy.network.sizes, weights } };
}
