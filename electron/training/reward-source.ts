import pLimit from 'p-limit';
import { addComparisons, type Comparison } from '../../shared/reward';
import { mean } from '../../shared/statistics';
import { CommandReward, type CompileTo } from '../evaluation/command-reward';
import { RunObjective, WHOLE_EPISODE } from '../evaluation/objective';
import type { ProgramSizes } from '../evaluation/program-sizes';
import { type Outcome, type Episode, type RolloutRequest, survivors, type TrainingModule } from '../learners/learner';
import type { Policy } from '../policy/policy';
import type { Actor } from '../rollouts/actor';
import type { RunModule } from './run-modules';
import type { Training } from './trainer';

/** Gives a group of modules its rewards: from the run's command, from the real links, or else from the problem's own cost. */
export class RewardSource {
  /** As of the latest step. */
  objective: RunObjective;
  /** The training modules that the command's folder lacks, since plain clang fails on them. */
  unlinked: RunModule[] = [];
  private linked: TrainingModule[] = [];
  private command?: CommandReward<TrainingModule>;
  /** Each holds a build's objects on disk. The second keeps the cores busy while the first links. */
  private readonly links = pLimit(2);
  /** A command is slow, and a policy is scored both as a step's result and as the next step's starting point. */
  private greedyEpisodes = new WeakMap<Policy, Promise<Episode>>();

  constructor(
    private readonly training: Pick<Training, 'config' | 'workers' | 'compiles' | 'modules' | 'setup' | 'programs'>,
  ) {
    this.objective = new RunObjective(training.config, []);
  }

  /** Gives the command all the training modules that have a baseline. It may link them, so a failing policy takes none away. */
  async prepareCommand(): Promise<void> {
    const { config, workers, compiles, modules } = this.training;
    if (!config.rewardCommand) return;
    const train = modules.filter(({ split }) => split === 'train');
    const stillOut = new Set(this.unlinked.filter(({ id }) => compiles.failures.isSetAside(id)));
    if (this.command && stillOut.size === this.unlinked.length) return;
    this.linked = await compiles.withBaselines(train.filter((module) => !stillOut.has(module)));
    const ids = new Set(this.linked.map(({ id }) => id));
    this.unlinked = train.filter(({ id }) => !ids.has(id));
    this.greedyEpisodes = new WeakMap();
    this.command = new CommandReward(config.rewardCommand, this.linked, {
      config,
      workers,
      compilePlain: async (module, keepObjectAt) =>
        (await compiles.rollout(module, { kind: 'plain' }, { keepObjectAt })) !== undefined,
      onFailure: (failure) => compiles.record({ corpus: 0, name: 'Reward command', step: compiles.step, ...failure }),
    });
  }

  readonly runEpisode = async (
    group: TrainingModule[],
    actorOf: (module: TrainingModule) => Actor,
    request?: RolloutRequest,
    onlyTrace?: number,
  ): Promise<Episode> => {
    if (this.command) {
      const actor = actorOf(group[0]);
      return actor.kind === 'greedy' && !actor.overrides && !request?.needsDecisions && onlyTrace === undefined
        ? this.runGreedily(this.command, actor.policy)
        : this.runWith(this.command, actorOf, request, onlyTrace);
    }
    const { config, setup, programs } = this.training;
    if (programs && setup.chosenOn === 'programs' && config.sampler === 'whole')
      return this.links(() => this.runLinked(programs.sizes, group, actorOf, request));
    const outcomes = await survivors(
      group.map((module) => this.training.compiles.rollout(module, actorOf(module), request)),
    );
    return { outcomes, rewards: outcomes.length === group.length ? this.objective.rewards(outcomes) : undefined };
  };

  /** What the command says of the greedy policy. Undefined when the run has none, or when it failed. */
  async commandCosts(policy: Policy): Promise<Comparison[] | undefined> {
    return this.command && (await this.runGreedily(this.command, policy)).costs;
  }

  /** Every training module is compiled anyway, so the real links cost little more. */
  private async runLinked(
    sizes: ProgramSizes,
    group: TrainingModule[],
    actorOf: (module: TrainingModule) => Actor,
    request?: RolloutRequest,
  ): Promise<Episode> {
    const compiled = new Map<TrainingModule, Outcome | undefined>();
    const programs = await sizes.explore(group, this.compilingInto(compiled, actorOf, request));
    return {
      outcomes: group.flatMap((module) => compiled.get(module) ?? []),
      rewards: programs && new Map([[WHOLE_EPISODE, addComparisons(programs).reward]]),
    };
  }

  private compilingInto(
    compiled: Map<TrainingModule, Outcome | undefined>,
    actorOf: (module: TrainingModule) => Actor,
    request?: RolloutRequest,
  ): CompileTo<TrainingModule> {
    return async (module, keepObjectAt) => {
      const outcome = await this.training.compiles.rollout(module, actorOf(module), { ...request, keepObjectAt });
      compiled.set(module, outcome);
      return outcome !== undefined;
    };
  }

  private runGreedily(command: CommandReward<TrainingModule>, policy: Policy): Promise<Episode> {
    const episode =
      this.greedyEpisodes.get(policy) ?? this.runWith(command, () => ({ kind: 'greedy', policy }), { sizesOnly: true });
    this.greedyEpisodes.set(policy, episode);
    return episode;
  }

  private async runWith(
    command: CommandReward<TrainingModule>,
    actorOf: (module: TrainingModule) => Actor,
    request?: RolloutRequest,
    onlyTrace?: number,
  ): Promise<Episode> {
    const compiled = new Map<TrainingModule, Outcome | undefined>();
    const costs = await command.compare(this.compilingInto(compiled, actorOf, request), onlyTrace);
    const outcomes = this.linked.flatMap((module) => compiled.get(module) ?? []);
    return { outcomes, costs, rewards: costs && new Map([[WHOLE_EPISODE, meanReward(costs)]]) };
  }
}

export function meanReward(costs: Comparison[]): number {
  return mean(costs.map(({ reward }) => reward));
}
