import type { ProblemName } from '../../shared/problems/registry';
import { eviction } from './regalloc/eviction';
import { inlining } from './inlining/inlining';
import { priority } from './regalloc/priority';
import type { Problem } from '../rollouts/problem';

export const problems: Record<ProblemName, Problem> = { inlining, eviction, priority };
