import type { ProblemName } from '../../shared/run-config';
import { inlining } from './inlining';
import type { Problem } from './problem';

export const problems: Record<ProblemName, Problem> = { inlining };
