import { UserError } from '../../../shared/errors';
import type { StepMetrics } from '../../../shared/metrics';
import { countsBytes } from '../../../shared/problems';
import { checkRewardCommand } from '../../../shared/reward-command';
import type { RunConfig } from '../../../shared/run-config';
import { type Sampler, samplers } from '../../corpus/samplers';
import { imitate } from '../../learners/imitation';
import { type Outcome, type StepContext, type StepResult, survivors, type TrainingModule } from '../../learners/learner';
import { learnerOf } from '../../learners/learners';
import { savingByFunction, totalsOf } from '../../learners/objective';
import { entropyMetrics, sampleForEntropy } from '../../learners/sampling';
import { bindToFeatures } from '../../policy/bind';
import type { Policy } from '../../policy/policy';
import { loadPolicy, savePolicy } from '../../policy/policy-file';
import type { RunFolder } from '../run-folder';
import type { Workers } from '../workers';
import { recordStep, rewardMetrics } from './history';
import type { RunProgress } from './progress';
import { meanReward, type Referee } from './referee';
import type { RunCompiles } from './run-compiles';
import { type BestCheckpoint, type SavedState, saveState } from './saved-state';

export interface Training {
  run: RunFolder;
  config: RunConfig;
  workers: Workers;
  compiles: RunCompiles;
  progress: RunProgress;
  referee: Referee;
  train: TrainingModule[];
  validation: TrainingModule[];
}

const WARM_START_MODULES = 32;

/** Takes a run from one saved state to the next. It never sees a test module. */
export class Trainer {
  private readonly bySize: TrainingModule[];
  private readonly sampler: Sampler<TrainingModule>;

  constructor(private readonly training: Training) {
    const { config, train } = training;
    checkRewardCommand(config);
    this.bySize = train.toSorted((a, b) => a.bitcodeBytes - b.bitcodeBytes);
    this.sampler = samplers[config.sampler](this.bySize, config.seed);
  }

  /** Step 0. */
  async warmStart(): Promise<SavedState> {
    const { config, compiles } = this.training;
    const learner = learnerOf(config);
    const context = this.context(0, samplers.bucketed(this.bySize, config.seed)(1, WARM_START_MODULES));
    const { policy, agreement } = config.initialPolicy === undefined
      ? await imitate(context)
      : { policy: await this.adopt(await loadPolicy(config.initialPolicy), context), agreement: undefined };
    // Traced, where the credit learner's first step will want them.
    const request = learner.exploration.kind === 'flips' ? { trace: true } : { sizesOnly: true };
    const [outcomes, sampled] = await Promise.all([
      survivors(context.modules.map((module) => compiles.rollout(module, { kind: 'greedy', policy }, request))),
      sampleForEntropy(context, policy, learner.exploration),
    ]);
    return this.finishStep(0, { policy, state: learner.initialState(policy), outcomes, sampled, metrics: { imitation_agreement: agreement } });
  }

  async step(before: SavedState): Promise<SavedState> {
    const { config, train } = this.training;
    const step = before.step + 1;
    const modules = this.sampler(step, config.sampler === 'whole' ? train.length : config[config.learner].modulesPerStep);
    const result = await learnerOf(config).step(before.policy, before.learner, this.context(step, modules));
    if (!result.policy.network.weights.every(Number.isFinite)) {
      throw new UserError(`Step ${step} gave weights that are not finite. The checkpoints before it are intact: `
        + 'export one, or go on from one with a lower learning rate.');
    }
    return this.finishStep(step, result, before);
  }

  /** Measures a policy on the modules that choose the best checkpoint, and saves it as one. */
  async checkpoint(step: number, policy: Policy, best?: BestCheckpoint): Promise<{ best: BestCheckpoint; outcomes: Outcome[] }> {
    const { run, config, compiles, referee, train, validation } = this.training;
    const judges = validation.length > 0 ? validation : train;
    const outcomes = await compiles.measure(policy, judges);
    await savePolicy(run.checkpoint(step), policy);
    const costs = await referee.commandCosts(policy);
    // A command can only cost the whole subset, so it is the judge where there is one.
    const entry = config.rewardCommand
      ? { step, reward: costs ? meanReward(costs) : 0, failures: Number(!costs) }
      : { step, reward: referee.objective.reward(outcomes), failures: judges.length - outcomes.length };
    // A policy must not win by crashing on the modules that it is bad at.
    const wins = !best || entry.failures < best.failures || (entry.failures === best.failures && entry.reward > best.reward);
    return { best: wins ? entry : best, outcomes };
  }

  private async finishStep(step: number, result: StepResult<unknown>, before?: SavedState): Promise<SavedState> {
    const { run, config, compiles, progress, referee, validation } = this.training;
    const { policy, outcomes } = result;
    const isDue = step % config[config.learner].validateEvery === 0 || step === config.steps;
    const { best, outcomes: judged } = isDue || !before ? await this.checkpoint(step, policy, before?.best) : { best: before.best, outcomes: [] };
    const validated = validation.length > 0 ? judged : [];

    const trainRows = compiles.rows(outcomes, 'train');
    const trainTotals = totalsOf(outcomes);
    const costs = await referee.commandCosts(policy);
    const entropy = entropyMetrics(policy, result.sampled);
    const metrics: StepMetrics = {
      ...progress.finishStep(step),
      ...rewardMetrics(trainRows),
      train_total: trainTotals.total.reward,
      train_linked: trainTotals.linked.reward,
      ...validationMetrics(validated, config),
      command_reward: costs && meanReward(costs),
      ...entropy,
      ...result.metrics,
    };
    await recordStep(run, metrics, [...trainRows, ...compiles.rows(validated, 'validation')]);

    const state: SavedState = {
      step, policy, learner: result.state, best, isCheckpoint: isDue, smallest: compiles.smallest, metrics, ...compiles.endStep(),
    };
    await saveState(run, state);
    progress.bestStep = best.step;
    progress.listener.onStep?.(metrics);
    return state;
  }

  /** Lays a given policy out for this compiler's observations, which the learners fit to. */
  private async adopt(policy: Policy, { config, modules, rollout }: StepContext): Promise<Policy> {
    if (policy.problem !== config.problem) {
      throw new UserError(`The initial policy is for ${policy.problem}, but the run's problem is ${config.problem}. Make them the same.`);
    }
    for (const module of modules) {
      const features = (await rollout(module, { kind: 'greedy', policy }))?.rollout.trajectory.features;
      if (features?.length) return bindToFeatures(policy, features);
    }
    throw new UserError('clang asked the initial policy nothing on these training modules. Choose ones not built at -O0.');
  }

  private context(step: number, modules: TrainingModule[]): StepContext {
    const { config, compiles, workers, progress, referee } = this.training;
    compiles.step = step;
    progress.begin(step === 0 ? 'Warm start' : `Step ${step}`);
    return {
      config, step, modules,
      objective: referee.objective,
      play: referee.play,
      seed: (...key) => [config.seed, step, ...key].join(' '),
      rollout: compiles.rollout,
      compute: (name, input) => workers.compute(name, input) as never,
    };
  }
}

function validationMetrics(outcomes: Outcome[], { problem }: RunConfig): Partial<StepMetrics> {
  if (outcomes.length === 0) return {};
  const { total, linked } = totalsOf(outcomes);
  const byFunction = countsBytes(problem) ? undefined : savingByFunction(outcomes);
  return { validation_total: total.reward, validation_linked: linked.reward, validation_functions: byFunction };
}
