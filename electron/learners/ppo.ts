import * as z from 'zod';
import { mean } from '../../shared/statistics';
import { widened } from '../policy/deferral';
import { SOFTMAX } from '../policy/exploration';
import { withWeights } from '../policy/policy';
import { joinFloats } from './fitting/arrays';
import { type Moments, zeroMoments } from './fitting/optimizers';
import { updatePpoTask } from './fitting/ppo-update';
import type { Episode, Learner } from './learner';
import { sampledActor } from './sampling';
import { nonnegative, positive, repeats, stepSettings } from './settings';

const settingsSchema = z.strictObject({
  ...stepSettings(8, 4),
  baseline: z.enum(['group', 'moving']).default('group').meta({
    title: 'Baseline',
    description: "Compare a rollout with the others of its module in this step, or with the module's moving average.",
  }),
  rolloutsPerModule: repeats.default(4).meta({
    title: 'Rollouts a module',
    description: 'Sampled compiles of each module a step. The group baseline needs two or more.',
  }),
  learningRate: positive.default(0.003).meta({ title: 'Learning rate', description: "Adam's step size." }),
  epochs: repeats.default(4).meta({ title: 'Epochs', description: 'Passes over the decisions of a step.' }),
  clip: positive
    .default(0.2)
    .meta({ title: 'Clip', description: 'How far the importance ratio may move from 1 and still earn reward.' }),
  entropyBonus: nonnegative
    .default(0.003)
    .meta({ title: 'Entropy bonus', description: 'Reward for staying undecided.' }),
  klLimit: positive.default(0.05).meta({
    title: 'KL limit',
    description: 'The update stops once the policy has moved this far, in nats a decision.',
  }),
});
export type PpoSettings = z.infer<typeof settingsSchema>;

interface PpoState {
  moments: Moments;
  /** The moving average of each reward, by its group's first module and its key. */
  averages: Record<string, number>;
}

const AVERAGE_DECAY = 0.8;

/** Proximal policy optimization, with one reward for all the decisions of an episode. */
export const ppo: Learner<PpoSettings, PpoState> = {
  name: 'ppo',
  help: 'samples the decisions, and learns from one number a compile',
  settings: settingsSchema,
  compilesAModule: ({ rolloutsPerModule }) => rolloutsPerModule,
  exploration: SOFTMAX,

  initialState: (policy) => ({ moments: zeroMoments(policy.network.weights.length), averages: {} }),

  async step(policy, state, context) {
    const { objective, settings } = context;
    const groups = objective.groups(context.modules);
    const episodesByGroup = await Promise.all(
      groups.map((group) =>
        Promise.all(
          Array.from({ length: settings.rolloutsPerModule }, (_, draw) =>
            context.runEpisode(group, (module) => sampledActor(context, module, policy, SOFTMAX, draw)),
          ),
        ),
      ),
    );

    const averages = { ...state.averages };
    const scored = episodesByGroup.flatMap((all, index) => {
      const episodes = all.filter((episode): episode is Required<Episode> => episode.rewards !== undefined);
      const advantages = episodes.map(() => new Map<string, number>());
      for (const key of episodes[0]?.rewards.keys() ?? []) {
        const id = `${groups[index][0].id} ${key}`;
        const compared = compareWithBaseline(
          episodes.map(({ rewards }) => rewards.get(key) ?? 0),
          state.averages[id],
          settings,
        );
        averages[id] = compared.average;
        compared.advantages.forEach((advantage, draw) => advantages[draw].set(key, advantage));
      }
      return episodes.flatMap(({ outcomes }, draw) =>
        outcomes.map((outcome) => ({
          ...outcome,
          exploration: SOFTMAX,
          advantages: outcome.rollout.trajectory.actions.map(
            (_, decision) => advantages[draw].get(objective.rewardKeyOf(outcome, decision)) ?? 0,
          ),
        })),
      );
    });

    const report = {
      sampled: scored,
      outcomes: [...new Map(scored.map((outcome) => [outcome.module, outcome])).values()],
    };
    const advantages = joinFloats(scored.map((outcome) => outcome.advantages));
    if (advantages.length === 0) return { ...report, policy, state, metrics: {} };

    const spread =
      Math.sqrt(advantages.reduce((total, advantage) => total + advantage ** 2, 0) / advantages.length) || 1;
    const observations = joinFloats(scored.map(({ rollout }) => rollout.trajectory.observations));
    const { weights, moments, kl, clipFraction } = await context.compute(updatePpoTask, {
      policy,
      moments: state.moments,
      observations,
      actions: joinFloats(scored.map(({ rollout }) => rollout.trajectory.actions)),
      sampledLogits: joinFloats(scored.map(({ rollout }) => rollout.logits)),
      advantages: advantages.map((advantage) => advantage / spread),
      settings,
      seed: context.seed('update'),
    });
    const next = widened(withWeights(policy, weights), [observations]);
    return { ...report, policy: next, state: { moments, averages }, metrics: { kl, clip_fraction: clipFraction } };
  },
};

/** The advantage of each of a group's rewards under one key, and their next moving average, which starts at the first rewards. */
export function compareWithBaseline(
  rewards: number[],
  average: number | undefined,
  { baseline }: PpoSettings,
): { advantages: number[]; average: number } {
  const earlier = average ?? mean(rewards);
  const expected = baseline === 'group' && rewards.length > 1 ? mean(rewards) : earlier;
  return {
    advantages: rewards.map((reward) => reward - expected),
    average: AVERAGE_DECAY * earlier + (1 - AVERAGE_DECAY) * mean(rewards),
  };
}
