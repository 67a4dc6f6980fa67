import { UserError } from '../../shared/errors';
import { WARM_START_MODULES } from '../../shared/measured-sample';
import { programMetrics, type StepMetrics } from '../../shared/metrics';
import { learnerSettingsOf, type RunConfig } from '../../shared/run-config';
import type { RunSetup } from '../../shared/run-records';
import { samplers } from '../corpus/samplers';
import { RunObjective } from '../evaluation/objective';
import { imitate } from '../learners/imitation';
import { type StepContext, type StepResult, survivors, type TrainingModule } from '../learners/learner';
import { entropyMetrics, sampleForEntropy } from '../learners/sampling';
import { bindToFeatures } from '../policy/bind';
import type { Policy } from '../policy/policy';
import { isForeign } from '../policy/tflite/foreign-model';
import { learnerOf } from '../problems/learner-registry';
import { problems } from '../problems/registry';
import type { Workers } from '../rollouts/workers';
import { type Judgement, takeCheckpoint, takeUnlinkedCheckpoint } from './checkpoints';
import { amendStep, recordStep } from './folder/history';
import type { RunFolder } from './folder/run-folder';
import { type BestCheckpoint, type SavedState, saveState } from './folder/saved-state';
import { loadInitialPolicy } from './initial-policy';
import type { RunProgress } from './progress';
import { meanReward, type RewardSource } from './reward-source';
import type { RunCompiles } from './run-compiles';
import type { RunModule } from './run-modules';
import type { RunProfile } from './run-profile';
import { type RunPrograms, withoutTest } from './run-programs';
import { trainingRecord, validationRecord } from './step-metrics';
import type { HeldOutProject } from './test-projects';

export interface Training {
  run: RunFolder;
  config: RunConfig;
  workers: Workers;
  compiles: RunCompiles;
  progress: RunProgress;
  rewards: RewardSource;
  setup: RunSetup;
  /** Of every split. */
  modules: RunModule[];
  /** Absent unless a corpus was recorded. */
  programs?: RunPrograms;
  /** Absent unless the corpus was profiled. */
  profile?: RunProfile;
  projects: HeldOutProject[];
}

const MAX_DRAWS = 8;

/** Takes a run from one saved state to the next. It never compiles a test module. */
export class Trainer {
  private readonly bySize: RunModule[];
  /** A resume often follows a repair, so the first step of a process tries every module that was set aside. */
  private hasRetried = false;

  constructor(private readonly training: Training) {
    this.bySize = training.modules
      .filter(({ split }) => split === 'train')
      .sort((a, b) => a.bitcodeBytes - b.bitcodeBytes);
  }

  /** Step 0. */
  async warmStart(): Promise<SavedState> {
    const { config, compiles } = this.training;
    const learner = learnerOf(config);
    this.hasRetried = true;
    const context = await this.context(0, undefined, (active) => this.warmStartModules(active));
    const initial =
      config.initialPolicy === undefined ? undefined : await loadInitialPolicy(config.initialPolicy, config);
    const { policy, agreement } =
      !initial || isForeign(initial)
        ? await imitate(context, learner.exploration, initial)
        : { policy: await this.adopt(initial, context), agreement: undefined };
    // Traced, where the first step will want them.
    const request = learner.exploration.kind === 'flips' ? { trace: true } : { sizesOnly: true };
    const [outcomes, sampled] = await Promise.all([
      survivors(context.modules.map((module) => compiles.rollout(module, { kind: 'greedy', policy }, request))),
      sampleForEntropy(context, policy, learner.exploration),
    ]);
    const metrics = { imitation_agreement: agreement };
    return this.finishStep(context, { policy, state: learner.initialState(policy), outcomes, sampled, metrics });
  }

  async step(before: SavedState): Promise<SavedState> {
    const { config } = this.training;
    const step = before.step + 1;
    const context = await this.context(step, before.policy, (active) =>
      samplers[config.sampler](active, config.seed)(
        step,
        config.sampler === 'whole' ? active.length : learnerSettingsOf(config).modulesPerStep,
      ),
    );
    const result = await learnerOf(config).step(before.policy, before.learner, context);
    if (!result.policy.network.weights.every(Number.isFinite)) {
      throw new UserError(
        `Step ${step} gave weights that are not finite. The checkpoints before it are intact: ` +
          'export one, or go on from one with a lower learning rate.',
      );
    }
    return this.finishStep(context, result, before);
  }

  /** Makes the last step a checkpoint if it is none yet, and puts its validation into the history. */
  async finish(last: SavedState): Promise<SavedState> {
    const { run, rewards } = this.training;
    await rewards.prepareCommand();
    if (last.isCheckpoint) return last;
    const { best, validation, linked } = await takeCheckpoint(this.training, last.step, last.policy, last.best);
    const validated = validation && validationRecord(this.training, validation);
    const metrics = validated || linked ? await amendStep(run, last.step, validated, linked) : last.metrics;
    const state = { ...last, best, metrics, isCheckpoint: true };
    await saveState(run, state);
    return state;
  }

  private async finishStep(
    { step, modules }: StepContext,
    result: StepResult<unknown>,
    before?: SavedState,
  ): Promise<SavedState> {
    const { run, compiles, progress, rewards } = this.training;
    const { policy, outcomes } = result;
    const reported = new Set(outcomes.map(({ module }) => module.id));
    const failed = modules.filter(({ id }) => compiles.failures.failing.has(id) && !reported.has(id));
    const { best, validation, linked, hasCompeted } = await this.checkpointIfDue(step, policy, before?.best);

    const trained = trainingRecord(this.training, { outcomes, failed, leftOut: [] });
    const validated = validation && validationRecord(this.training, validation);
    const costs = await rewards.commandCosts(policy);
    const entropy = entropyMetrics(policy, result.sampled);
    const metrics: StepMetrics = {
      ...progress.finishStep(step),
      ...trained.metrics,
      ...validated?.metrics,
      command_reward: costs && meanReward(costs),
      ...entropy,
      ...result.metrics,
      ...programMetrics(linked),
    };
    await recordStep(run, metrics, {
      rows: [...trained.rows, ...(validated?.rows ?? [])],
      totals: { train: trained.totals, validation: validated?.totals },
      ...linked,
    });

    const state: SavedState = {
      step,
      policy,
      learner: result.state,
      best,
      isCheckpoint: hasCompeted,
      smallest: compiles.smallest,
      metrics,
      ...compiles.endStep(),
    };
    await saveState(run, state);
    progress.bestStep = best.step;
    progress.listener.onStep?.(metrics);
    return state;
  }

  private async checkpointIfDue(
    step: number,
    policy: Policy,
    best: BestCheckpoint | undefined,
  ): Promise<Omit<Judgement, 'entry'> & { best: BestCheckpoint; hasCompeted: boolean }> {
    const { training } = this;
    const { config, setup, programs } = training;
    if (best && step % learnerSettingsOf(config).validateEvery !== 0 && step !== config.steps)
      return { best, hasCompeted: false };
    if (best && setup.chosenOn === 'programs' && !programs?.isDue(step))
      return { ...(await takeUnlinkedCheckpoint(training, step, policy)), best, hasCompeted: false };
    return { ...(await takeCheckpoint(training, step, policy, best)), hasCompeted: true };
  }

  /** Lays a given policy out for this compiler's observations, which the learners fit to. */
  private async adopt(given: Policy, { modules, rollout }: StepContext): Promise<Policy> {
    const { choices: _, alternatives: __, ...policy } = given;
    for (const module of modules) {
      const features = (await rollout(module, { kind: 'greedy', policy }))?.rollout.trajectory.features;
      if (features?.length) return bindToFeatures(policy, features);
    }
    throw new UserError(
      'clang asked the initial policy nothing on these training modules. Choose ones not built at -O0.',
    );
  }

  private warmStartModules(active: RunModule[]): RunModule[] {
    const sampled = active.filter(({ unsampled }) => !unsampled);
    return samplers.bucketed(sampled.length > 0 ? sampled : active, this.training.config.seed)(1, WARM_START_MODULES);
  }

  private async context(
    step: number,
    policy: Policy | undefined,
    draw: (active: RunModule[]) => RunModule[],
  ): Promise<StepContext> {
    const { config, compiles, workers, progress, rewards, setup } = this.training;
    compiles.step = step;
    compiles.startingPolicy = policy;
    progress.begin(step === 0 ? 'Warm start' : `Step ${step}`);
    await this.retrySetAside(step, policy);
    await rewards.prepareCommand();
    const modules = await this.drawModules(draw);

    // The warm start's modules stand for the corpus where a step draws few.
    const active = this.active();
    const drawn = new Set(modules.map(({ id }) => id));
    const others = await compiles.withBaselines(this.warmStartModules(active).filter(({ id }) => !drawn.has(id)));
    const counts = config.corpora.map((_, index) => active.filter(({ corpus }) => corpus === index).length);
    rewards.objective = new RunObjective(config, [...modules, ...others], counts);
    return {
      config: setup.chosenOn === 'programs' ? withoutTest(config) : config,
      step,
      modules,
      settings: learnerSettingsOf(config),
      problem: problems[config.problem],
      objective: rewards.objective,
      runEpisode: rewards.runEpisode,
      seed: (...key) => [config.seed, step, ...key].join(' '),
      rollout: compiles.rollout,
      instructions: this.training.profile,
      compute: workers.compute,
    };
  }

  /** Draws again while none of those drawn has a baseline, since each that has none is set aside. */
  private async drawModules(draw: (active: RunModule[]) => RunModule[]): Promise<TrainingModule[]> {
    const { run, compiles } = this.training;
    for (let draws = 0; draws < MAX_DRAWS && this.active().length > 0; draws++) {
      const modules = await compiles.withBaselines(draw(this.active()));
      if (modules.length > 0) return modules;
    }
    const last = (await run.failures()).at(-1);
    throw new UserError(
      `No training module compiles. Check the corpus and the compiler, and resume.\n${last?.name}: ${last?.reason}\n${last?.stderr}`,
    );
  }

  private async retrySetAside(step: number, policy: Policy | undefined): Promise<void> {
    const { compiles, modules } = this.training;
    const { failures } = compiles;
    const triesAll = !this.hasRetried || this.active().length === 0;
    this.hasRetried = true;
    const isDue = ({ id, split }: RunModule): boolean =>
      split !== 'test' && failures.isSetAside(id) && (triesAll || failures.isDueForRetry(id, step));
    await compiles.retry(modules.filter(isDue), policy);
  }

  private active(): RunModule[] {
    const { config, compiles, rewards } = this.training;
    return config.rewardCommand
      ? this.bySize.filter((module) => !rewards.unlinked.includes(module))
      : compiles.failures.active(this.bySize);
  }
}
