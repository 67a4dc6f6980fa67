import type { RunConfig } from '../../shared/run-config';
import { problems } from './registry';
import { credit } from './inlining/flips/flips';
import { es } from '../learners/es';
import { functionSearch } from './regalloc/function-es';
import type { Learner } from '../learners/learner';
import { ppo } from '../learners/ppo';

export function learnerOf({ learner, problem }: RunConfig): Learner {
  return { credit: problems[problem].functionCosts ? functionSearch : credit, es, ppo }[learner];
}
