import type { Decision } from '../../shared/inspection';
import type { ProblemName } from '../../shared/run-config';

/** An answer to clang, in words. */
export function actionText(_problem: ProblemName, action: number): string {
  return action === 1 ? 'inline' : 'keep call';
}

export function disagrees({ action, heuristic }: Decision): boolean {
  return heuristic !== undefined && heuristic !== action;
}
