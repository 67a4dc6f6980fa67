import { measureOfRun } from '../../shared/measure';
import { costOf } from '../../shared/problems/registry';
import { rewardOf } from '../../shared/reward';
import type { RunConfig } from '../../shared/run-config';
import { mean } from '../../shared/statistics';
import { countCopies, shareOfLink } from '../compiler/linked-size';
import { FUNCTION_COST_FLOOR, functionSaving } from '../learners/function-saving';
import type { Objective, Outcome, TrainingModule } from '../learners/learner';
import type { Measurement } from '../rollouts/job';
import { callerAt } from '../rollouts/trajectory-recorder';
import { type Measured, totalsOf } from './totals';

/** The key of a reward that a whole group of modules earns together. */
export const WHOLE_EPISODE = '';

/** The geometric mean of the saving in each function, leaving out those that cost next to nothing. */
export function savingByFunction(outcomes: Measured['outcomes']): number {
  const savings = outcomes.flatMap((outcome) => [...functionSavings(outcome).values()]);
  return 1 - Math.exp(-mean(savings));
}

function functionSavings({ module: { baseline }, rollout }: Measured['outcomes'][number]): Map<string, number> {
  const costly = [...(baseline.functionCosts ?? [])].filter(([, cost]) => cost >= FUNCTION_COST_FLOOR);
  return new Map(costly.map(([name]) => [name, functionSaving(baseline, rollout, name)]));
}

export class RunObjective implements Objective {
  readonly isLinked: boolean;
  private readonly isByFunction: boolean;
  private readonly isWhole: boolean;
  private readonly copiesByCorpus: Map<string, number>[];

  /** `seen` are the training modules whose baselines are at hand, out of `counts` in each corpus. */
  constructor(config: RunConfig, seen: readonly TrainingModule[], counts: readonly number[] = []) {
    this.isLinked = measureOfRun({ ...config, rewardCommand: undefined }) === 'linked';
    this.isWhole = config.sampler === 'whole';
    this.isByFunction = costOf(config).byFunction && !this.isWhole;
    this.copiesByCorpus = config.corpora.map((_, corpus) => {
      const members = seen.filter((module) => module.corpus === corpus);
      const copies = countCopies(members.map(({ baseline }) => baseline.object.shared.keys()));
      const othersForEach = ((counts[corpus] ?? members.length) - 1) / Math.max(1, members.length - 1);
      return new Map(Array.from(copies, ([key, count]) => [key, 1 + (count - 1) * othersForEach]));
    });
  }

  copies(corpus: number): ReadonlyMap<string, number> {
    return this.copiesByCorpus[corpus];
  }

  groups(modules: TrainingModule[]): TrainingModule[][] {
    return this.isWhole ? [modules] : modules.map((module) => [module]);
  }

  /** One reward for the whole group, or one a function. */
  rewards(group: readonly Outcome[]): Map<string, number> {
    const [{ module, rollout }] = group;
    if (this.isByFunction) return functionSavings(group[0]);
    const share = ({ object }: Measurement): number => shareOfLink(object, this.copies(module.corpus));
    return new Map([
      [
        WHOLE_EPISODE,
        this.isWhole || !this.isLinked ? this.reward(group) : rewardOf(share(module.baseline), share(rollout)),
      ],
    ]);
  }

  rewardKeyOf({ rollout }: Outcome, decision: number): string {
    return this.isByFunction ? callerAt(rollout.trajectory, decision) : WHOLE_EPISODE;
  }

  reward(outcomes: readonly Outcome[]): number {
    if (this.isByFunction) return savingByFunction(outcomes);
    const { linked, total } = totalsOf({ outcomes });
    return (this.isLinked ? linked : total).reward;
  }
}
