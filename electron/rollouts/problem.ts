import type { TensorSpec } from '../compiler/tensor-spec';
import type { CallSites } from './call-sites';

/** One compile's questions and answers. */
export interface Trajectory {
  /** Empty when clang never opened the channel. */
  features: TensorSpec[];
  /** Each decision's features in turn, laid out as `features` lists them. */
  observations: Float32Array;
  actions: Float32Array;
  /** Where each decision was made. For inlining, only when it was asked for and the remarks could be matched. */
  sites?: CallSites;
  /** Whether clang stopped asking at its growth limit. Known when the sites are. */
  cutShort?: boolean;
}

/** One of LLVM's decisions: what clang is told, who teaches the warm start, and what the result costs. */
export interface Problem {
  /** The reply, named as in `output_spec.json`. With the features' shapes, its type decides the action space. */
  decision: TensorSpec;
  /** Features that a policy is given but does not read. */
  ignoredFeatures: readonly string[];
  /** An integer feature at whose sign the teacher's answer turns. A policy defers to it, and under `credit` gets a sharp view of it. */
  decisiveFeature?: string;
  /** The default width of each hidden layer. */
  hiddenUnits: number[];
  /** Flags that make clang ask on the channel at `base`. They suit both the driver and `-cc1`. */
  advisorFlags(base: string): string[];
  /** The pass whose remarks the two readers below are given. */
  remarksPass: string;
  /** The site of each decision; undefined when the two cannot be matched. Without it, a site is the channel's context. */
  sitesOf?(remarks: readonly string[], trajectory: Trajectory): CallSites | undefined;
  /** The cost of each function, which is then an episode of its own. Without it, a module costs its text size. */
  functionCosts?(remarks: readonly string[]): Map<string, number>;
  /** Gives equal keys to the decisions that only make sense together, so that they are flipped together. */
  kinship?(features: TensorSpec[]): (observation: Float32Array) => string | undefined;
  /** Where clang stops asking once a module has grown too much. */
  growthLimit?: { liftingFlags: string[]; wasReached(remarks: readonly string[]): boolean };
  teacher: CompilerTeacher | RuleTeacher;
  /** The `policy.json` of a policy trained on other code. `credit` tries it first, and goes on from it if compiles bear it out. */
  lead?: object;
}

/** LLVM's own heuristic, where the channel can tell its choice. `ask` runs clang on IR text and gives its questions. */
export interface CompilerTeacher {
  discover(ask: (ir: string, flags: string[]) => Promise<Trajectory>): Promise<HeuristicFeed>;
}

export interface HeuristicFeed {
  flags: string[];
  /** The feature that carries the heuristic's choice under those flags. */
  feature: string;
  /** Whether that choice overwrites a real feature, so that clean observations take a second compile. */
  overwrites: boolean;
}

/** A rule that stands in for the heuristic. It gives the logit that the warm start should give a candidate. */
export interface RuleTeacher {
  logit(feature: (name: string) => number, isLastColumn: boolean): number;
}

export function ruleOnRows(teacher: RuleTeacher, features: TensorSpec[]): (row: Float32Array) => number {
  const columns = new Map(features.map(({ name }, column) => [name, column]));
  return (row) => teacher.logit((name) => row[columns.get(name) ?? -1] ?? 0, row[features.length] === 1);
}
