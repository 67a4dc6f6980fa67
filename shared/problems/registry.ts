import { inlining } from './inlining';
import type { Cost, ProblemInfo } from './problem-info';
import { eviction, priority } from './regalloc';

/** The first is the default. */
export const PROBLEM_INFO = { inlining, eviction, priority };

export type ProblemName = keyof typeof PROBLEM_INFO;
export const PROBLEMS = Object.keys(PROBLEM_INFO) as [ProblemName, ...ProblemName[]];
export const [DEFAULT_PROBLEM] = PROBLEMS;

/** The name of a learner that stands for whichever is the problem's own. */
export const OWN_LEARNER = 'credit';

/** The first whose cost is by function, which is what a profile serves. */
export const BY_FUNCTION_PROBLEM = PROBLEMS.find((problem) => PROBLEM_INFO[problem].profiled)!;

/** A run's settings, a policy or a model card. */
export interface Subject {
  problem: ProblemName;
  /** Whether its modules are the hot functions of a profiled program. */
  profiled?: boolean;
}

function aimOf({ problem, profiled }: Subject): Pick<ProblemInfo, 'cost' | 'ownLearner'> {
  return (profiled && PROBLEM_INFO[problem].profiled) || PROBLEM_INFO[problem];
}

export function costOf(subject: Subject): Cost {
  return aimOf(subject).cost;
}

/** The algorithm that a run's `learner` names. */
export function algorithmOf(run: Subject & { learner: string }): string {
  return run.learner === OWN_LEARNER ? aimOf(run).ownLearner : run.learner;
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
