import type { ProblemName } from '../../shared/problems';
import { eviction } from './eviction';
import { inlining } from './inlining';
import { priority } from './priority';
import type { Problem } from './problem';

export const problems: Record<ProblemName, Problem> = { inlining, eviction, priority };
