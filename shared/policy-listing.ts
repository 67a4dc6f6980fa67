import { countOf } from './corpus';
import type { Coverage } from './coverage';
import type { ModelCard } from './model-card';
import type { PlanFit } from './plan-report';
import type { ProgramReport } from './program-sizes';
import type { Comparison } from './reward';
import type { ProblemName } from './run-config';

export const POLICY_ORIGINS = ['exported', 'imported'] as const;
export type PolicyOrigin = (typeof POLICY_ORIGINS)[number];

/** What a recipe must know of a plan. */
export interface PlanOutline {
  programs: string[];
  /** One of them, as an example. */
  module?: { name: string; source: string };
}

/** A policy folder that the Policies screen lists. */
export interface ListedPolicy {
  path: string;
  name: string;
  /** The `path` of one that is built in is its name. */
  origin: PolicyOrigin | 'built in';
  addedAt?: string;
  /** Absent, with `fault` saying why, when the folder can no longer be read. */
  model?: { problem: ProblemName; features: string[]; layers: number[] };
  /** Beside `model`, which then has no layers, for a TFLite model from another tool. */
  foreign?: { bytes: number; operators: number; output: string; selector?: string };
  /** In place of `model`. */
  plan?: PlanOutline;
  /** A checkpoint that was imported straight from its run has no card, and no model.tflite or C++ either. */
  card?: ModelCard;
  /** Whether the folder has the forms that need no launcher. */
  hasForms?: boolean;
  fault?: string;
}

/** What a user's build needs to run the launcher. */
export interface LauncherSetup {
  /** The words that start `whittle`. */
  whittle: string[];
  clang: string;
  clangxx: string;
}

export interface CheckpointChoice {
  step: number;
  /** Linked bytes saved on the validation modules, where they were measured. */
  validation?: number;
  /** Bytes saved in the recorded programs, where they were linked, or the instructions of a profiled one. */
  programs?: number;
  /** The validation modules that it failed on. */
  failed?: number;
}

export interface ExportPreview {
  checkpoints: CheckpointChoice[];
  bestStep: number;
  /** Of the step asked for, or of the best. */
  card: ModelCard;
  /** Only for a search. */
  plan?: PlanOutline;
  /** The compiler that the run trained with. */
  clang?: string;
  /** A folder in the data folder, named after the run and the step. */
  suggestedPath: string;
}

export interface EvaluatedModule extends Comparison {
  /** An index into the corpora that were named. */
  corpus: number;
  name: string;
  /** Beside a cost by function: the text size and the compile time, which the cost leaves out. */
  bytes?: Comparison;
  seconds?: { baseline?: number; policy?: number };
}

export interface TraceSummary {
  modules: number;
  decisions: number;
  /** Those whose effect was measured. */
  flips: number;
  failures: Omit<PolicyEvaluation['failures'][number], 'underPolicy'>[];
}

export function describeTrace({ modules, decisions, flips }: TraceSummary, file: string): string {
  const flipped = flips > 0 ? `, with ${countOf(flips, 'flip')},` : '';
  return `Wrote ${countOf(decisions, 'decision')} of ${countOf(modules, 'module')}${flipped} to ${file}.`;
}

export interface PolicyEvaluation extends ProgramReport {
  /** What `modules` and `total` count. `linked` is always in bytes. */
  unit: string;
  modules: EvaluatedModule[];
  total: Comparison;
  linked: Comparison;
  coverage: Coverage;
  /** Where the policy has alternatives: `total` with the choice among them, as `whittle cc` makes it. */
  chosen?: Comparison;
  /** Only where the policy is a plan. */
  plan?: PlanFit;
  /** The modules that have no row. The totals count one that failed `underPolicy` as no saving, and lack the others. */
  failures: {
    corpus: number;
    name: string;
    underPolicy: boolean;
    reason: string;
    stderr?: string;
    reproducer?: string;
  }[];
}
