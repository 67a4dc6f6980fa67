import { algorithmOf, type ProblemName } from '../../shared/problems/registry';
import { es } from '../learners/es';
import type { Learner } from '../learners/learner';
import { ppo } from '../learners/ppo';
import { flips } from './inlining/flips/flips';
import { functionEs } from './regalloc/function-es';

export const learners: Learner[] = [flips, functionEs, es, ppo];

/** For a config that has passed its schema. */
export function learnerOf(config: { problem: ProblemName; learner: string }): Learner {
  return learners.find(({ name }) => name === algorithmOf(config)) as Learner;
}
