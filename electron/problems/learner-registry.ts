import { algorithmOf, type ProblemName, type Subject } from '../../shared/problems/registry';
import { dqn } from '../learners/dqn';
import { es } from '../learners/es';
import type { Learner, Method } from '../learners/learner';
import { ppo } from '../learners/ppo';
import type { Searcher } from '../learners/searcher';
import { trustRegion } from '../learners/trust-region';
import { weightedImitation } from '../learners/weighted-imitation';
import { flips } from './inlining/flips/flips';
import { search } from './inlining/search/search';
import { choice } from './regalloc/choice';
import { functionEs } from './regalloc/function-es';
import { problems } from './registry';

const isDiscrete = (problem: ProblemName): boolean => problems[problem].decision.type !== 'float';
const learners: Learner[] = [
  flips,
  functionEs,
  choice,
  es,
  ppo,
  trustRegion,
  { ...dqn, supports: isDiscrete },
  weightedImitation,
];
const searchers: Searcher[] = [search];
export const methods: Method[] = [...learners, ...searchers];

export function methodOf(config: Subject & { learner: string }): Method {
  return searcherOf(config) ?? learnerOf(config);
}

/** Undefined for a run that trains a network. */
export function searcherOf({ learner }: { learner: string }): Searcher | undefined {
  return searchers.find(({ name }) => name === learner);
}

/** For a config that has passed its schema, and is no search's. */
export function learnerOf(config: Subject & { learner: string }): Learner {
  return learners.find(({ name }) => name === algorithmOf(config)) as Learner;
}
