import type { ProblemName, RunConfig } from '../../shared/run-config';
import type { CallLog } from '../compiler/call-log';
import type { ObjectSummary } from '../compiler/objects/summary';
import type { Compiler } from '../compiler/toolchain';
import type { CorpusModule } from '../corpus/module';
import type { Actor } from './actor';
import type { Trajectory } from './problem';

/** What the rollouts of one run or evaluation have in common. */
export interface RolloutSettings {
  problem: ProblemName;
  compiler: Compiler;
  mode?: RunConfig['mode'];
  timeoutSeconds: number;
  memoryLimitMb?: number;
  /** No cache when absent. */
  cacheFolder?: string;
  /** Where the decisions of a failed compile are kept for its reproducer. */
  reproducerFolder: string;
}

export interface RolloutOptions {
  /** Name each decision's caller and callee. */
  trace?: boolean;
  /** Also give the choice that the teacher would have made at each decision. It may take one more compile. */
  askHeuristic?: boolean;
  /** Leave the observations and logits out of the result, where thousands of results are held at once. */
  sizesOnly?: boolean;
  /** For a decision of the code generator: reuse the module as the optimizer left it. It is for exploring, never for a result. */
  codegenOnly?: boolean;
  /** Lift LLVM's limit on growth, as a policy may ask for itself. It too is for exploring only. */
  unlimited?: boolean;
  /** Write the object file here. Always compiles, unless the cache may hold it. */
  keepObjectAt?: string;
  /** The cache holds the object file too, for a link that may follow. */
  cacheObject?: boolean;
  /** For an actor that has none of its own: see `Policy`. */
  vocabulary?: string;
  /** In place of the run's own. */
  timeoutSeconds?: number;
}

/** A module and a whole policy, as plain data. */
export interface RolloutJob extends RolloutSettings, Omit<RolloutOptions, 'timeoutSeconds'> {
  module: CorpusModule;
  actor: Actor;
  /** The stamp of the compiler's file when it was last seen to have its identity. */
  compilerStamp?: string;
}

export function vocabularyOf({ actor, vocabulary }: RolloutJob): string | undefined {
  return (
    ('policy' in actor ? actor.policy.vocabulary : 'agent' in actor ? actor.agent.vocabulary : undefined) ?? vocabulary
  );
}

export function isUnlimited({ actor, unlimited }: RolloutJob): boolean {
  return Boolean(unlimited || ('policy' in actor && actor.policy.unlimited));
}

export interface Measurement {
  object: ObjectSummary;
  /** In the problem's unit. */
  cost: number;
  /** The part of a cost by function that each one has. */
  functionCosts?: Map<string, number>;
  /** Beside a cost by function: how long the whole compile took. It is only shown, so that a slow policy is seen. */
  seconds?: number;
}

/** What a compile produced. Equal decisions give an equal one, so it can be cached. */
export interface Compiled extends Measurement {
  trajectory: Trajectory;
  /** Of a `tuned` actor: the file for the link, and what the inliner did. */
  output?: { bytes: Uint8Array; calls: CallLog };
}

export interface Rollout extends Compiled {
  ok: true;
  /** The policy's logits at each decision: see `logitsAt`. Empty without a policy. */
  logits: Float32Array;
  heuristicActions?: Float32Array;
  /** The lowest cost that the cache has seen for this module, this rollout included. Infinite for an `unlimited` or a `tuned` one, which no policy gives. */
  best: number;
  /** Runs of clang that it took: 0 from the cache. */
  compiles: number;
}

export interface RolloutFailure {
  ok: false;
  reason: string;
  stderr: string;
  reproducer: string;
  compiles: number;
}

export type RolloutResult = Rollout | RolloutFailure;
