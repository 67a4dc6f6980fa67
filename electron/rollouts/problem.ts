import { countsInstructions, INSTRUCTIONS_PASS, parseInstructionCounts } from '../compiler/instruction-counts';
import type { TensorSpec } from '../compiler/tensor-spec';
import type { CallSites } from './call-sites';
import type { Compiled } from './job';
import type { ModuleCompiler } from './module-compiler';

/** One compile's questions and answers. */
export interface Trajectory {
  /** Empty when clang never opened the channel. */
  features: TensorSpec[];
  /** Each decision's features in turn, laid out as `features` lists them. */
  observations: Float32Array;
  actions: Float32Array;
  /** Where each decision was made. Where it takes remarks, only when it was asked for and they could be matched. */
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
  /** An integer feature at whose sign the teacher's answer turns. A policy defers to it, and where it explores by flips, gets a sharp view of it. */
  decisiveFeature?: string;
  /** The pass whose remarks the two readers below are given. */
  remarksPass: string;
  /** The site of each decision; undefined when the two cannot be matched. Without it, a site is the channel's context. */
  sitesOf?(remarks: readonly string[], trajectory: Trajectory): CallSites | undefined;
  /** The cost of each function, which is then an episode of its own. Without it, a module costs its text size. */
  functionCosts?(remarks: readonly string[]): Map<string, number>;
  /** Gives equal keys to the decisions that only make sense together, so that they are flipped together. */
  kinship?(features: TensorSpec[]): (observation: Float32Array) => string | undefined;
  /** Whether clang stopped asking because the module had grown too much. */
  wasCutShort?(remarks: readonly string[]): boolean;
  teacher: Teacher;
}

/** Whom the warm start copies: LLVM's own heuristic where the channel tells its choice, or else a rule. */
export interface Teacher {
  /** A compile in which the teacher decides. */
  follow(compiler: ModuleCompiler): Promise<Compiled>;
  /** What it would have answered at each decision of another's compile. */
  along(taken: Trajectory, compiler: ModuleCompiler): Promise<Float32Array>;
  /** The flags that have clang send the teacher's choice as a last feature, and the first version that does so soundly. */
  told?: { flags: string[]; feature: string; sinceVersion: number };
  /** For a rule: the logit that the warm start should give a row. */
  rule?(features: TensorSpec[]): (row: Float32Array) => number;
}

/** Where a module has real counts, a cost by function is in executed instructions. */
export function costReaderOf(
  problem: Problem,
  flags: readonly string[],
): Pick<Problem, 'remarksPass' | 'functionCosts'> {
  return problem.functionCosts && countsInstructions(flags)
    ? { remarksPass: INSTRUCTIONS_PASS, functionCosts: parseInstructionCounts }
    : problem;
}
