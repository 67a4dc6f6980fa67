import type { Decision } from '../../shared/inspection';
import type { ProblemName } from '../../shared/run-config';
import { formatCount } from '../ui/format';

/** Eviction's last candidate is the range being allocated. */
const OWN_RANGE = 32;

const ACTION_TEXTS: Partial<Record<ProblemName, (action: number) => string>> = {
  inlining: (action) => (action === 1 ? 'inline' : 'keep call'),
  eviction: (action) => (action === OWN_RANGE ? 'evict none' : `evict ${action}`),
};

/** An answer to clang, in words. */
export function actionText(problem: ProblemName, action: number): string {
  return ACTION_TEXTS[problem]?.(action) ?? `${problem} ${formatCount(action)}`;
}

/** Whose choice a decision's `heuristic` is. clang tells its own only for inlining. */
export function rivalOf(problem: ProblemName): { name: string; owner: string; help: string } {
  return problem === 'inlining'
    ? { name: 'LLVM', owner: "LLVM's", help: "LLVM's heuristic" }
    : { name: 'Teacher', owner: "the teacher's", help: "the warm start's rule (clang does not tell its own choice)" };
}

export function disagrees({ action, heuristic }: Decision): boolean {
  return heuristic !== undefined && heuristic !== action;
}
