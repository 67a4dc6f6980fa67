import { compare, rewardOf, type Totals } from '../../shared/reward';
import type { RunConfig } from '../../shared/run-config';
import { sum } from '../../shared/statistics';
import { countCopies, linkedSize, shareOfLink } from '../compiler/linked-size';
import type { ObjectSummary } from '../compiler/objects/summary';
import type { Outcome, TrainingModule } from './learner';

/** Each corpus is linked on its own and in its own order, which decides whose copy of a shared function stays. */
export function totalsOf(outcomes: readonly Outcome[]): Totals {
  const corpora = [...new Set(outcomes.map(({ module }) => module.corpus))]
    .map((corpus) => outcomes.filter(({ module }) => module.corpus === corpus).sort((a, b) => a.module.position - b.module.position));
  const measure = (size: (objects: ObjectSummary[]) => number): Totals['total'] => compare(
    sum(corpora.map((members) => size(members.map(({ module }) => module.baseline)))),
    sum(corpora.map((members) => size(members.map(({ rollout }) => rollout.object)))),
  );
  return { modules: outcomes.length, total: measure((objects) => sum(objects.map(({ text }) => text))), linked: measure(linkedSize) };
}

/** What a run tries to make small, and which compiles earn one reward together. */
export class Objective {
  readonly isLinked: boolean;
  private readonly isWhole: boolean;
  private readonly copiesByCorpus: Map<string, number>[];

  constructor(config: RunConfig, training: readonly TrainingModule[]) {
    this.isLinked = config.objective === 'linked';
    this.isWhole = config.sampler === 'whole';
    this.copiesByCorpus = config.corpora.map((_, corpus) =>
      countCopies(training.filter((module) => module.corpus === corpus).map(({ baseline }) => baseline.shared.keys())));
  }

  /** In how many training modules of a corpus LLVM's heuristic leaves each shared function or constant. */
  copies(corpus: number): ReadonlyMap<string, number> {
    return this.copiesByCorpus[corpus];
  }

  /** The groups of modules that earn one reward each. */
  episodes(modules: TrainingModule[]): TrainingModule[][] {
    return this.isWhole ? [modules] : modules.map((module) => [module]);
  }

  /** One failed module voids its episode. */
  episodeReward(episode: readonly (Outcome | undefined)[]): number | undefined {
    if (!episode.every((outcome) => outcome !== undefined)) return undefined;
    if (this.isWhole || !this.isLinked) return this.reward(totalsOf(episode));
    const [{ module, rollout }] = episode;
    return rewardOf(shareOfLink(module.baseline, this.copies(module.corpus)), shareOfLink(rollout.object, this.copies(module.corpus)));
  }

  reward(totals: Totals): number {
    return (this.isLinked ? totals.linked : totals.total).reward;
  }
}
