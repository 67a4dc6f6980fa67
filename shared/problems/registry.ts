import type { OptLevel } from '../corpus';

export interface ProblemInfo {
  /** Completes "Train a policy that ...". */
  purpose: string;
  /** What a module's `baseline` and `policy` figures count. A spill cost is a proxy for run time, and has no linked form. */
  unit: 'bytes' | 'spill cost';
  /** The level that suits it, at which a sample is built for it. */
  optLevel: OptLevel;
  /** The class that LLVM expects of a built-in model. It also names the exported C++ files and LLVM's CMake variables. */
  embeddedModel: string;
  /** The names of LLVM's options for it, each given after `-mllvm`. */
  options: { advisor: string; channel: string; model: string };
}

/** What the screens and the exports say of each problem. How it is trained is in `electron/problems`. */
export const PROBLEM_INFO = {
  inlining: {
    purpose: 'inlines for size', unit: 'bytes', optLevel: 'Oz', embeddedModel: 'InlinerSizeModel',
    options: { advisor: '-enable-ml-inliner', channel: '-inliner-interactive-channel-base', model: '-ml-inliner-model-under-training' },
  },
  eviction: {
    purpose: 'chooses which live range gives up its register', unit: 'spill cost', optLevel: 'O2', embeddedModel: 'RegAllocEvictModel',
    options: { advisor: '-regalloc-enable-advisor', channel: '-regalloc-evict-interactive-channel-base', model: '-regalloc-model' },
  },
  priority: {
    purpose: 'orders live ranges for register allocation', unit: 'spill cost', optLevel: 'O2', embeddedModel: 'RegAllocPriorityModel',
    options: {
      advisor: '-regalloc-enable-priority-advisor', channel: '-regalloc-priority-interactive-channel-base', model: '-regalloc-priority-model',
    },
  },
} satisfies Record<string, ProblemInfo>;

export type ProblemName = keyof typeof PROBLEM_INFO;
export const PROBLEMS = Object.keys(PROBLEM_INFO) as [ProblemName, ...ProblemName[]];

export function countsBytes(problem: ProblemName): boolean {
  return PROBLEM_INFO[problem].unit === 'bytes';
}

/** Whether a run aims at the size after linking. */
export function aimsAtLinkedSize({ problem, objective }: { problem: ProblemName; objective: string }): boolean {
  return countsBytes(problem) && objective === 'linked';
}

/** Flags that make clang ask on the channel at `base`. Like `modelFlags`, they suit both the driver and `-cc1`. */
export function channelFlags(problem: ProblemName, base: string): string[] {
  const { advisor, channel } = PROBLEM_INFO[problem].options;
  return ['-mllvm', `${advisor}=release`, '-mllvm', `${channel}=${base}`];
}

/** Flags that make a clang built with TFLite load a policy folder. */
export function modelFlags(problem: ProblemName, folder: string): string[] {
  const { advisor, model } = PROBLEM_INFO[problem].options;
  return ['-mllvm', `${advisor}=development`, '-mllvm', `${model}=${folder}`];
}
