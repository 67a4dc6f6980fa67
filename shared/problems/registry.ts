import { inlining } from './inlining';
import type { Cost } from './problem-info';
import { eviction, priority } from './regalloc';

/** The first is the default. */
export const PROBLEM_INFO = { inlining, eviction, priority };

export type ProblemName = keyof typeof PROBLEM_INFO;
export const PROBLEMS = Object.keys(PROBLEM_INFO) as [ProblemName, ...ProblemName[]];
export const [DEFAULT_PROBLEM] = PROBLEMS;

/** The name of a learner that stands for whichever is the problem's own. */
export const OWN_LEARNER = 'credit';

export function costOf(problem: ProblemName): Cost {
  return PROBLEM_INFO[problem].cost;
}

/** The algorithm that a run's `learner` names. */
export function algorithmOf({ problem, learner }: { problem: ProblemName; learner: string }): string {
  return learner === OWN_LEARNER ? PROBLEM_INFO[problem].ownLearner : learner;
}

/** Flags that make clang ask on the channel at `base`. Like `modelFlags`, they suit both the driver and `-cc1`. */
export function channelFlags(problem: ProblemName, base: string): string[] {
  const { advisor, channel } = PROBLEM_INFO[problem].options;
  return ['-mllvm', `${advisor}=release`, '-mllvm', `${channel}=${base}`];
}

/** Flags that lift the limit on how much a module may grow before clang stops asking. */
export function growthFlags(problem: ProblemName, isUnlimited: boolean | undefined): string[] {
  const { unlimited } = PROBLEM_INFO[problem].options;
  return isUnlimited && unlimited ? ['-mllvm', unlimited] : [];
}

/** Flags that make a clang built with TFLite load a policy folder. */
export function modelFlags(problem: ProblemName, folder: string): string[] {
  const { advisor, model } = PROBLEM_INFO[problem].options;
  return ['-mllvm', `${advisor}=development`, '-mllvm', `${model}=${folder}`];
}
