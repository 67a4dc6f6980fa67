import * as z from 'zod';
import type { Totals } from './reward';
import type { ModuleRow, Split } from './run-records';

export const moduleKeySchema = z.object({
  /** An index into the run's corpora. */ corpus: z.int().nonnegative(),
  name: z.string(),
});
export type ModuleKey = z.infer<typeof moduleKeySchema>;

/** Names repeat between corpora. */
export function keyOf({ corpus, name }: ModuleKey): string {
  return `${corpus}/${name}`;
}

/** The modules that one step compiled, or those of the result under the chosen checkpoint. */
export interface ModuleRewards {
  step: number;
  rows: ModuleRow[];
  isFinal?: boolean;
  /** A step has none for all its modules together, and one of the first release has none at all. */
  totals?: Partial<Record<Split | 'all', Totals>>;
}

/** A module's reward at each step that compiled it. */
export interface ModuleHistory {
  steps: number[];
  rewards: number[];
  /** One step in this many was read: above 1 only in a very long run. */
  stride: number;
}

/** A function's cost in two compiles. It has none in a compile that did not emit it. */
export interface FunctionChange {
  symbol: string;
  /** Demangled. */
  name: string;
  before?: number;
  after?: number;
}

export interface Decision {
  /** Indexes into the module's `functions`. Absent when clang's remarks cannot be matched to its questions. */
  caller?: number;
  callee?: number;
  /** `file:line`, where the module has debug info, and that line's text, where the file can be read. */
  location?: string;
  source?: string;
  action: number;
  /** How likely the policy finds its own action. A continuous action has none. */
  probability?: number;
  /** What LLVM's heuristic would do. Where clang does not tell, what the warm start's teacher would. */
  heuristic?: number;
  /** What a flip would answer instead. Absent when nothing else is legal. */
  alternative?: number;
}

/** One module under LLVM's heuristic (before) and under a checkpoint acting greedily (after). */
export interface ModuleInspection extends Pick<ModuleRow, 'seconds' | 'baselineSeconds'> {
  /** The checkpoint's. */
  step: number;
  command: string;
  before: number;
  after: number;
  /** Also those that only a decision names. */
  functions: FunctionChange[];
  decisions: Decision[];
  features: string[];
  /** Each decision's features in turn. Where there are candidates: those of its action, then those of its alternative. */
  values: Float32Array;
  /** What keeps this from being the whole truth about the run. */
  caveats: string[];
}

/** A line of two listings side by side. A line that only one has is absent from the other. */
export interface AssemblyRow {
  before?: string;
  after?: string;
  changed: boolean;
}

/** What sets two compiles of a module apart. */
export interface ModuleDifference {
  before: number;
  after: number;
  /** Those whose cost or code differs, the largest change first. Only the first few have their assembly. */
  functions: (FunctionChange & { assembly?: AssemblyRow[] })[];
}

export interface FeatureImportance {
  /** The checkpoint's. */
  step: number;
  modules: number;
  decisions: number;
  /** The share of decisions that change when the feature is shuffled: the mean of several shuffles, and their range. */
  features: { name: string; mean: number; low: number; high: number }[];
}

/** Two policies on the modules of one run. */
export interface PolicyComparison {
  rows: (ModuleKey & { split: Split; baseline: number; a: number; b: number })[];
  a: Totals;
  b: Totals;
  /** The modules that have no row. */
  failures: (ModuleKey & { reason: string })[];
}

export function disagrees({ action, heuristic }: Decision): boolean {
  return heuristic !== undefined && heuristic !== action;
}
