import type { RunConfig } from '../../shared/run-config';
import { problems } from '../problems/problems';
import { credit } from './credit';
import { es } from './es';
import { functionSearch } from './function-search';
import type { Learner } from './learner';
import { ppo } from './ppo';

export function learnerOf({ learner, problem }: RunConfig): Learner {
  return { credit: problems[problem].functionCosts ? functionSearch : credit, es, ppo }[learner];
}
