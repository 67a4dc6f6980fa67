import type { ProblemName } from '../../shared/problems/registry';
import type { Problem } from '../rollouts/problem';
import { inlining } from './inlining/inlining';
import { eviction } from './regalloc/eviction';
import { priority } from './regalloc/priority';

export const problems: Record<ProblemName, Problem> = { inlining, eviction, priority };
