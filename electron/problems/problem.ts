import type { ObjectSummary } from '../compiler/objects/summary';
import type { TensorSpec } from '../compiler/tensor-spec';

/** One compile's questions and answers. */
export interface Trajectory {
  /** The layout of an observation. Empty when clang never opened the channel. */
  features: TensorSpec[];
  /** One row a decision. */
  observations: Float32Array;
  actions: Uint8Array;
  /** Where each decision was made. Only a traced compile has them. */
  sites?: CallSite[];
}

export interface CallSite {
  caller: string;
  callee: string;
  /** `file:line`, where the module has debug info. */
  location?: string;
}

/** One of LLVM's decisions: how clang is made to ask, what it is told, and what the result costs. */
export interface Problem {
  /** The reply, named as in `output_spec.json`. */
  decision: TensorSpec;
  /** Features that a policy is given but does not read. */
  ignoredFeatures: readonly string[];
  /** Flags that make clang ask on the channel at `base`. They suit both the driver and `-cc1`. */
  advisorFlags(base: string): string[];
  /** `-cc1` flags that record where each decision was made. */
  traceFlags(file: string): string[];
  /** The site of each decision, from that record; undefined when the two cannot be matched. */
  sitesOf(record: string, trajectory: Trajectory): CallSite[] | undefined;
  /** How to learn what LLVM's heuristic would do on this compiler. `ask` runs clang on IR text and gives its questions. */
  teacher(ask: (ir: string, flags: string[]) => Promise<Trajectory>): Promise<Teacher>;
  cost(object: ObjectSummary): number;
}

export interface Teacher {
  flags: string[];
  /** The feature that carries the heuristic's choice under those flags. */
  feature: string;
  /** Whether that choice overwrites a real feature, so that clean observations take a second compile. */
  overwrites: boolean;
}
