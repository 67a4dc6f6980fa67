import type { OptLevel } from '../corpus';

/** One of the totals of a set of modules. */
export interface Figure {
  key: 'linked' | 'total';
  /** Heads a column. */
  name: string;
  /** Labels the figure where it stands alone. */
  title: string;
  /** Follows a percentage. */
  suffix: string;
  help: string;
}

/** What a problem's policies make small, and how to speak of it. */
export interface Cost {
  /** Follows a number. */
  unit: string;
  /** Starts a sentence. */
  noun: string;
  /** Labels a reward. */
  saved: string;
  better: string;
  worse: string;
  /** The totals to show, the most telling first. */
  figures: Figure[];
  /** Whether each function has a cost of its own. Such a cost hides size and compile time, so both are measured beside it. */
  byFunction: boolean;
  /** Follows the unit, where the cost is not the real thing. */
  basis?: string;
  /** What a reader should know before relying on a saving. */
  caveat?: string;
  /** The CMake build that the recipes suggest. */
  build: { folder: string; type: string };
}

/** A starting point on the Experiment screen. */
export interface Preset {
  title: string;
  help: string;
  settings: Record<string, string | number>;
}

/** What the screens and the exports must know of a problem. How it is trained is in `electron/problems`. */
export interface ProblemInfo {
  /** Completes "Train a policy that ...". */
  purpose: string;
  cost: Cost;
  /** The learner that `credit` stands for. */
  ownLearner: string;
  /** What stands in place of those two on a profiled corpus. Without it, a profile is of no use. */
  profiled?: Pick<ProblemInfo, 'cost' | 'ownLearner'>;
  /** The default width of each hidden layer. */
  hiddenUnits: number[];
  /** The level that suits it, at which a sample is built for it. */
  optLevel: OptLevel;
  /** The names of LLVM's options for it, each given after `-mllvm`. Whittle sets none of the `others`. */
  options: {
    advisor: string;
    channel: string;
    model: string;
    vocabulary?: string[];
    unlimited?: string;
    others?: string[];
  };
  /** The reply's name, on the channel and in `output_spec.json`. */
  decisionName: string;
  /** Target triples on which LLVM cannot ask about it. */
  unfitTargets?: { targets: RegExp; cause: string }[];
  /** The class that LLVM expects of a built-in model. It also names the exported C++ files and LLVM's CMake variables. */
  embeddedModel: string;
  /** The model that LLVM's CMake would download unless told not to. Absent when it cannot build this one in. */
  otherModel?: string;
  /** Heads the column of the function in which a decision is made. */
  siteTitle: string;
  /** An answer to clang, in words. */
  actionText(action: number): string;
  /** Whose choice a policy's is set beside. */
  teacher: { name: string; owner: string; help: string };
  /** What a feature's importance counts, if not the decisions that change. */
  importanceCounts?: string;
  presets?: Preset[];
  /** A warning for the model card of a run that began without an initial policy. */
  originCaveat?(run: { learner: string; layers: number[] }): string | undefined;
}
