import type { PpoSettings } from '../../shared/learner-settings';
import { mean } from '../../shared/statistics';
import { widened } from '../policy/deferral';
import { SOFTMAX } from '../policy/exploration';
import { withWeights } from '../policy/policy';
import { joinFloats } from './fitting/arrays';
import { type Moments, zeroMoments } from './fitting/optimizers';
import type { Learner, Play } from './learner';
import { sampledActor } from './sampling';

interface PpoState {
  moments: Moments;
  /** The moving average of each episode's reward, by its first module and its key. */
  averages: Record<string, number>;
}

const AVERAGE_DECAY = 0.8;

/** Proximal policy optimization, with one reward for all the decisions of an episode. */
export const ppo: Learner<PpoState> = {
  exploration: SOFTMAX,

  initialState: (policy) => ({ moments: zeroMoments(policy.network.weights.length), averages: {} }),

  async step(policy, state, context) {
    const { objective, config: { ppo: settings } } = context;
    const groups = objective.groups(context.modules);
    const playsByGroup = await Promise.all(groups.map((group) => Promise.all(Array.from({ length: settings.rolloutsPerModule }, (_, draw) =>
      context.play(group, (module) => sampledActor(context, module, policy, SOFTMAX, draw))))));

    const averages = { ...state.averages };
    const scored = playsByGroup.flatMap((all, index) => {
      const plays = all.filter((play): play is Required<Play> => play.rewards !== undefined);
      const advantages = plays.map(() => new Map<string, number>());
      for (const episode of plays[0]?.rewards.keys() ?? []) {
        const id = `${groups[index][0].id} ${episode}`;
        const compared = compareWithBaseline(plays.map(({ rewards }) => rewards.get(episode) ?? 0), state.averages[id], settings);
        averages[id] = compared.average;
        compared.advantages.forEach((advantage, draw) => advantages[draw].set(episode, advantage));
      }
      return plays.flatMap(({ outcomes }, draw) => outcomes.map((outcome) => ({
        ...outcome,
        exploration: SOFTMAX,
        advantages: outcome.rollout.trajectory.actions.map((_, decision) => advantages[draw].get(objective.episodeOf(outcome, decision)) ?? 0),
      })));
    });

    const report = { sampled: scored, outcomes: [...new Map(scored.map((outcome) => [outcome.module, outcome])).values()] };
    const advantages = joinFloats(scored.map((outcome) => outcome.advantages));
    if (advantages.length === 0) return { ...report, policy, state, metrics: {} };

    const spread = Math.sqrt(advantages.reduce((total, advantage) => total + advantage ** 2, 0) / advantages.length) || 1;
    const observations = joinFloats(scored.map(({ rollout }) => rollout.trajectory.observations));
    const { weights, moments, kl, clipFraction } = await context.compute('updatePpo', {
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

/** The advantage of each play of one episode, and the episode's next moving average, which starts at its first rewards. */
export function compareWithBaseline(
  rewards: number[], average: number | undefined, { baseline }: PpoSettings,
): { advantages: number[]; average: number } {
  const earlier = average ?? mean(rewards);
  const expected = baseline === 'group' && rewards.length > 1 ? mean(rewards) : earlier;
  return { advantages: rewards.map((reward) => reward - expected), average: AVERAGE_DECAY * earlier + (1 - AVERAGE_DECAY) * mean(rewards) };
}
