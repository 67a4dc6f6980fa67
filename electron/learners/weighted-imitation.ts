import * as z from 'zod';
import { sum } from '../../shared/statistics';
import { widened } from '../policy/deferral';
import { SOFTMAX } from '../policy/exploration';
import { withWeights } from '../policy/policy';
import { type Experience, experienceSettings, explore, newest } from './experience';
import { joinFloats } from './fitting/arrays';
import { cloneActionsTask } from './fitting/cloning';
import type { Learner } from './learner';
import { nonnegative, stepSettings } from './settings';

const settingsSchema = z.strictObject({
  ...stepSettings(8, 4),
  ...experienceSettings,
  entropyBonus: nonnegative.default(0.25).meta({
    title: 'Entropy bonus',
    description:
      'Keeps the copy exploring. A yes or no that is never contradicted settles at a logit near 1 over this.',
  }),
  regretRate: nonnegative.default(1).meta({
    title: 'Regret rate',
    description:
      'How fast weight moves to the sizes of module on which the policy is furthest from the best. 0 weighs all alike.',
  }),
});

/** A number for each size of module. */
export interface SizeWeights {
  logarithms: number[];
  /** The sum of every step's distribution over the sizes. One step's alone would swing from size to size. */
  totals: number[];
}

interface WeightedImitationState {
  /** For each module, the best decisions that any policy of the run has made. */
  best: Experience[];
  weights: SizeWeights;
}

/** A module's size is the first of these that its cost is below. */
const SIZES = [2 ** 10, 2 ** 12, 2 ** 14, 2 ** 16, Infinity];
export const EVEN_WEIGHTS: SizeWeights = { logarithms: SIZES.map(() => 0), totals: SIZES.map(() => 1 / SIZES.length) };

/** BC-Max: keep the best decisions that were ever made in each module, and clone those. */
export const weightedImitation: Learner<z.infer<typeof settingsSchema>, WeightedImitationState> = {
  name: 'weighted-imitation',
  help: 'copies the best compile that it has seen of each module',
  settings: settingsSchema,
  compilesAModule: ({ rolloutsPerModule }) => 1 + rolloutsPerModule,
  exploration: SOFTMAX,

  initialState: () => ({ best: [], weights: EVEN_WEIGHTS }),

  async step(policy, state, context) {
    const { rolloutsPerModule, regretRate, entropyBonus, updates, learningRate, memoryMegabytes } = context.settings;
    const { greedy, exploring, ...report } = await explore(policy, SOFTMAX, rolloutsPerModule, context);
    const best = bestOfEach([...state.best, ...greedy, ...exploring]);
    if (best.length === 0) return { ...report, policy, state, metrics: {} };

    const weights = reweighed(state.weights, regretsBySize(greedy, best), regretRate);
    const observations = joinFloats(best.map((one) => one.observations));
    const cloned = await context.compute(cloneActionsTask, {
      policy,
      observations,
      actions: joinFloats(best.map(({ actions }) => actions)),
      importance: joinFloats(best.map((one) => one.actions.map(() => weights.totals[sizeOf(one)]))),
      entropyBonus,
      updates,
      learningRate,
      seed: context.seed('update'),
    });
    return {
      ...report,
      policy: widened(withWeights(policy, cloned), [observations]),
      state: { best: newest(best, memoryMegabytes), weights },
      metrics: {},
    };
  },
};

/** Of equals the first wins, so a flip that gains nothing is not copied. The module that was met last comes last. */
export function bestOfEach(experiences: readonly Experience[]): Experience[] {
  const best = new Map<string, Experience>();
  for (const experience of experiences) {
    const rival = best.get(experience.id);
    best.delete(experience.id);
    best.set(experience.id, rival && rival.reward >= experience.reward ? rival : experience);
  }
  return [...best.values()];
}

/** How much reward the greedy policy lacks of the best, added up over the modules of each size. */
export function regretsBySize(greedy: readonly Experience[], best: readonly Experience[]): number[] {
  const rewards = new Map(best.map(({ id, reward }) => [id, reward]));
  return SIZES.map((_, size) =>
    sum(greedy.filter((one) => sizeOf(one) === size).map(({ id, reward }) => rewards.get(id)! - reward)),
  );
}

/** A step of exponentiated gradient, in which the size of the largest regret gains a factor of e^rate. */
export function reweighed({ logarithms, totals }: SizeWeights, regrets: readonly number[], rate: number): SizeWeights {
  const largest = Math.max(...regrets) || 1;
  const raised = logarithms.map((logarithm, size) => logarithm + (rate * regrets[size]) / largest);
  const shares = raised.map((logarithm) => Math.exp(logarithm - Math.max(...raised)));
  return { logarithms: raised, totals: totals.map((total, size) => total + shares[size] / sum(shares)) };
}

function sizeOf({ baselineCost }: Experience): number {
  return SIZES.findIndex((limit) => baselineCost < limit);
}
