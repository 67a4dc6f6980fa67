import type * as z from 'zod';
import type { MetricName } from '../../shared/metrics';
import type { Comparison } from '../../shared/reward';
import type { ProblemName, RunConfig, StepSettings } from '../../shared/run-config';
import type { CorpusModule } from '../corpus/module';
import type { Exploration } from '../policy/exploration';
import type { Policy } from '../policy/policy';
import type { Actor } from '../rollouts/actor';
import type { Measurement, Rollout, RolloutOptions } from '../rollouts/job';
import type { Problem } from '../rollouts/problem';
import type { Compute } from '../rollouts/task';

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
export interface Episode {
  outcomes: Outcome[];
  /** By the objective's reward keys. Absent when clang or the reward command failed: that is no reward, not a reward of zero. */
  rewards?: Map<string, number>;
  /** What a reward command said: a cost for each trace that it was run on. */
  costs?: Comparison[];
}

export interface RolloutRequest extends RolloutOptions {
  /** Runs only when nothing else is waiting. */
  background?: boolean;
  /** The episode must hold its observations, which a remembered one of a reward command does not. */
  needsDecisions?: boolean;
}

/** What a run tries to make small, and which decisions earn one reward together. */
export interface Objective {
  isLinked: boolean;
  /** In how many training modules of a corpus LLVM's heuristic leaves each shared function or constant, judging by those seen. */
  copies(corpus: number): ReadonlyMap<string, number>;
  /** The modules that are scored together. One failed module voids its group. */
  groups(modules: TrainingModule[]): TrainingModule[][];
  /** Which of an episode's rewards a decision earns. */
  rewardKeyOf(outcome: Outcome, decision: number): string;
  /** One figure for any set of modules, which policies that compile them all are compared by. */
  reward(outcomes: readonly Outcome[]): number;
}

export interface InstructionCounts {
  /** Of the whole program. */
  total: number;
  /** By module, and then by function. */
  modules: Map<string, Map<string, number>>;
}

/** What a profiled program executes. */
export interface InstructionCounter {
  plain(): Promise<InstructionCounts>;
  /** Undefined when the workload failed, hung or printed other output, which is already on record. */
  under(policy: Policy): Promise<InstructionCounts | undefined>;
}

/** All that a learner may see and do in one step. None of it depends on timing, on the cache or on the number of workers. */
export interface StepContext<Settings = StepSettings> {
  config: RunConfig;
  /** The learner's own. */
  settings: Settings;
  problem: Problem;
  step: number;
  /** What the sampler drew. */
  modules: TrainingModule[];
  objective: Objective;
  /** A seed for `Random`, from the run's seed, the step and the key. */
  seed: (...key: (string | number)[]) => string;
  /** Undefined when clang failed; the failure is already on record. */
  rollout: (module: TrainingModule, actor: Actor, request?: RolloutRequest) => Promise<Outcome | undefined>;
  /** Compiles and scores one of the objective's groups: by all of a reward command's traces, or by `onlyTrace`. */
  runEpisode: (
    group: TrainingModule[],
    actorOf: (module: TrainingModule) => Actor,
    request?: RolloutRequest,
    onlyTrace?: number,
  ) => Promise<Episode>;
  /** Only on a profiled corpus. */
  instructions?: InstructionCounter;
  /** Runs gradient work on a worker thread. */
  compute: Compute;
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

/** What the form, `--help` and the config file know of a learner or a searcher. */
export interface Method<Settings = unknown> {
  name: string;
  /** Follows its name in the form and in `--help`. */
  help: string;
  /** Each has a title and a description, which the form shows. */
  settings: z.ZodObject & z.ZodType<Settings>;
  /** Without it, every problem. */
  supports?: (problem: ProblemName) => boolean;
  /** The form does not list it, since on a profiled corpus it is what `credit` stands for. */
  needsProfile?: boolean;
  /** A setting of its own that the rest of the config leaves no sense in. */
  faultIn?(settings: Settings, config: RunConfig): SettingFault | undefined;
}

export interface SettingFault {
  key: string;
  message: string;
}

/** `State` is plain data. With the policy, it is all that a run needs to go on. */
export interface Learner<Settings extends StepSettings = StepSettings, State = unknown> extends Method<Settings> {
  /** How many whole compiles a step takes of each module that is drawn, for the estimate of a run's time. */
  compilesAModule(settings: Settings): number;
  /** How it strays from its greedy answers. The warm start is made, and its entropy measured, to suit. */
  exploration: Exploration;
  initialState(policy: Policy): State;
  step(policy: Policy, state: State, context: StepContext<Settings>): Promise<StepResult<State>>;
}

/** The results of the rollouts that did not fail, in the order asked for. */
export async function survivors<T>(rollouts: Promise<T | undefined>[]): Promise<T[]> {
  return (await Promise.all(rollouts)).filter((result) => result !== undefined);
}
