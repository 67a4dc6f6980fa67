import type { MetricName } from '../../shared/metrics';
import type { RunConfig } from '../../shared/run-config';
import type { CorpusModule } from '../corpus/module';
import type { Exploration } from '../policy/exploration';
import type { Policy } from '../policy/policy';
import type { Actor } from '../rollouts/actor';
import type { Measurement, Rollout, RolloutOptions } from '../rollouts/job';
import type { FittingTasks } from './fitting/tasks';
import type { Objective } from '../evaluation/objective';

export interface TrainingModule extends CorpusModule {
  /** An index into the run's corpora. */
  corpus: number;
  /** Its place in that corpus. */
  position: number;
  /** Unique in the run. */
  id: string;
  /** The module under LLVM's heuristic. */
  baseline: Measurement;
}

export interface Outcome {
  module: TrainingModule;
  rollout: Rollout;
}

export interface SampledOutcome extends Outcome {
  exploration: Exploration;
}

/** A group of modules, compiled once each. */
export interface Play {
  outcomes: Outcome[];
  /** By episode. Absent when clang or the reward command failed: that is no reward, not a reward of zero. */
  rewards?: Map<string, number>;
}

export interface RolloutRequest extends RolloutOptions {
  /** Runs only when nothing else is waiting. */
  background?: boolean;
}

/** All that a learner may see and do in one step. None of it depends on timing, on the cache or on the number of workers. */
export interface StepContext {
  config: RunConfig;
  step: number;
  /** What the sampler drew. */
  modules: TrainingModule[];
  objective: Objective;
  /** A seed for `Random`, from the run's seed, the step and the key. */
  seed: (...key: (string | number)[]) => string;
  /** Undefined when clang failed; the failure is already on record. */
  rollout: (module: TrainingModule, actor: Actor, request?: RolloutRequest) => Promise<Outcome | undefined>;
  /** Compiles and scores one of the objective's groups. */
  play: (group: TrainingModule[], actorOf: (module: TrainingModule) => Actor, request?: RolloutRequest) => Promise<Play>;
  compute: <Name extends keyof FittingTasks>(name: Name, input: Parameters<FittingTasks[Name]>[0]) => Promise<ReturnType<FittingTasks[Name]>>;
}

export interface StepResult<State> {
  policy: Policy;
  state: State;
  /** The compiles that the step's rewards are reported from. */
  outcomes: Outcome[];
  /** The compiles that its entropy is measured on. */
  sampled: SampledOutcome[];
  metrics: Partial<Record<MetricName, number>>;
}

/** `State` is plain data. With the policy, it is all that a run needs to go on. */
export interface Learner<State = unknown> {
  /** How the entropy of the warm start is measured. */
  exploration: Exploration;
  initialState(policy: Policy): State;
  step(policy: Policy, state: State, context: StepContext): Promise<StepResult<State>>;
}

/** The results of the rollouts that did not fail, in the order asked for. */
export async function survivors<T>(rollouts: Promise<T | undefined>[]): Promise<T[]> {
  return (await Promise.all(rollouts)).filter((result) => result !== undefined);
}
