import { aimsAtLinkedSize } from '../../shared/problems/registry';
import { rewardOf } from '../../shared/reward';
import type { RunConfig } from '../../shared/run-config';
import { mean } from '../../shared/statistics';
import { countCopies, shareOfLink } from '../compiler/linked-size';
import { type Measured, totalsOf } from './totals';
import { problems } from '../problems/registry';
import type { Measurement } from '../rollouts/job';
import { callerAt } from '../rollouts/trajectory-recorder';
import type { Outcome, TrainingModule } from '../learners/learner';

/** The key of a reward that a whole group of modules earns together. */
export const WHOLE_EPISODE = '';
/** Added to both sides of a function's ratio, so that one copy more in a function that has none is no disaster. */
const FUNCTION_COST_FLOOR = 4;

/** The log of the ratio of one function's costs: positive when it fell. */
export function functionSaving(before: Measurement, after: Measurement, name: string): number {
  const costIn = ({ functionCosts }: Measurement): number => FUNCTION_COST_FLOOR + (functionCosts?.get(name) ?? 0);
  return Math.log(costIn(before) / costIn(after));
}

/** The geometric mean of the saving in each function, leaving out those that cost next to nothing. */
export function savingByFunction(outcomes: Measured['outcomes']): number {
  const savings = outcomes.flatMap((outcome) => [...functionSavings(outcome).values()]);
  return 1 - Math.exp(-mean(savings));
}

function functionSavings({ module: { baseline }, rollout }: Measured['outcomes'][number]): Map<string, number> {
  const costly = [...baseline.functionCosts ?? []].filter(([, cost]) => cost >= FUNCTION_COST_FLOOR);
  return new Map(costly.map(([name]) => [name, functionSaving(baseline, rollout, name)]));
}

/** What a run tries to make small, and which decisions earn one reward together. */
export class Objective {
  readonly isLinked: boolean;
  readonly isByFunction: boolean;
  private readonly isWhole: boolean;
  private readonly copiesByCorpus: Map<string, number>[];

  /** `seen` are the training modules whose baselines are at hand, out of `counts` in each corpus. */
  constructor(config: RunConfig, seen: readonly TrainingModule[], counts: readonly number[] = []) {
    this.isLinked = aimsAtLinkedSize(config);
    this.isWhole = config.sampler === 'whole';
    this.isByFunction = problems[config.problem].functionCosts !== undefined && !this.isWhole;
    this.copiesByCorpus = config.corpora.map((_, corpus) => {
      const members = seen.filter((module) => module.corpus === corpus);
      const copies = countCopies(members.map(({ baseline }) => baseline.object.shared.keys()));
      const othersForEach = ((counts[corpus] ?? members.length) - 1) / Math.max(1, members.length - 1);
      return new Map(Array.from(copies, ([key, count]) => [key, 1 + (count - 1) * othersForEach]));
    });
  }

  /** In how many training modules of a corpus LLVM's heuristic leaves each shared function or constant, judging by those seen. */
  copies(corpus: number): ReadonlyMap<string, number> {
    return this.copiesByCorpus[corpus];
  }

  /** The modules that are scored together. One failed module voids its group. */
  groups(modules: TrainingModule[]): TrainingModule[][] {
    return this.isWhole ? [modules] : modules.map((module) => [module]);
  }

  /** The reward of each episode of a group: one for it all, or one a function. */
  rewards(group: readonly Outcome[]): Map<string, number> {
    const [{ module, rollout }] = group;
    if (this.isByFunction) return functionSavings(group[0]);
    const share = ({ object }: Measurement): number => shareOfLink(object, this.copies(module.corpus));
    return new Map([[WHOLE_EPISODE, this.isWhole || !this.isLinked ? this.reward(group) : rewardOf(share(module.baseline), share(rollout))]]);
  }

  episodeOf({ rollout }: Outcome, decision: number): string {
    return this.isByFunction ? callerAt(rollout.trajectory, decision) : WHOLE_EPISODE;
  }

  /** One figure for any set of modules, which policies that compile them all are compared by. */
  reward(outcomes: readonly Outcome[]): number {
    if (this.isByFunction) return savingByFunction(outcomes);
    const { linked, total } = totalsOf({ outcomes });
    return (this.isLinked ? linked : total).reward;
  }
}
