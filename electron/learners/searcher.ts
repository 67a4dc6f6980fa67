import type { PlanDecision } from '../../shared/plan-report';
import type { Program, ProgramModule } from '../corpus/program';
import type { Plan } from '../policy/plan/plan';
import type { Build, BuildFailure } from '../rollouts/plans/plan-builder';
import type { ModuleSurvey } from '../rollouts/plans/survey-task';
import type { Compute } from '../rollouts/task';
import type { Method } from './learner';

/** The recorded programs that are searched. */
export interface SearchSpace {
  programs: readonly Program[];
  modules: readonly ProgramModule[];
  /** By module name. */
  surveys: ReadonlyMap<string, ModuleSurvey>;
  /** Those of a plan's options that this compiler has. */
  options: ReadonlySet<string>;
  /** The plan that changes nothing. */
  plain: Plan;
}

/** All that a searcher may see and do in one step. None of it depends on timing, on the cache or on the number of workers. */
export interface SearchContext<Settings = unknown> {
  space: SearchSpace;
  settings: Settings;
  step: number;
  seed: string;
  /** The run keeps the smallest plan that is ever built. A failure is already on record. */
  build: (plan: Plan) => Promise<Build | BuildFailure>;
  compute: Compute;
}

export interface SearchStep<State> {
  state: State;
  /** The builds that the next step asks for again. */
  needs: Build[];
  /** How many changes it tried. With none, and nothing left to build, the search is over. */
  tried: number;
}

/** Tunes the programs themselves, where a learner trains a network. `State` is plain data, in which a `Map` may stand. */
export interface Searcher<Settings = unknown, State = unknown> extends Method<Settings> {
  /** The state that goes on from a plan. */
  start(space: SearchSpace, from: Plan): State;
  /** All that a state has found, though it may not have been built yet. */
  planOf(space: SearchSpace, state: State): Plan;
  /** For each function of a build, the decisions of its plan that bear on it. */
  explain(space: SearchSpace, plan: Plan, build: Build): (name: string) => PlanDecision[];
  step(state: State, context: SearchContext<Settings>): Promise<SearchStep<State>>;
}
