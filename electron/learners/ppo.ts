import type { PpoSettings } from '../../shared/learner-settings';
import { mean } from '../../shared/statistics';
import { SOFTMAX } from '../policy/exploration';
import { withWeights } from '../policy/policy';
import { joinFloats } from './fitting/arrays';
import { type Moments, zeroMoments } from './fitting/optimizers';
import type { Learner, SampledOutcome } from './learner';
import { sampleRollout } from './sampling';

interface PpoState {
  moments: Moments;
  /** The moving average of each episode's reward, by its first module. */
  averages: Record<string, number>;
}

const AVERAGE_DECAY = 0.8;

/** Proximal policy optimization, with one reward for all the decisions of an episode. */
export const ppo: Learner<PpoState> = {
  exploration: SOFTMAX,

  initialState: (policy) => ({ moments: zeroMoments(policy.network.weights.length), averages: {} }),

  async step(policy, state, context) {
    const { objective, config: { ppo: settings } } = context;
    const episodes = objective.episodes(context.modules);
    const groups = await Promise.all(episodes.map((modules) => Promise.all(
      Array.from({ length: settings.rolloutsPerModule }, (_, draw) =>
        Promise.all(modules.map((module) => sampleRollout(context, module, policy, SOFTMAX, draw)))),
    )));

    const averages = { ...state.averages };
    const scored = groups.flatMap((group, index) => {
      const plays = group.flatMap((play) => {
        const reward = objective.episodeReward(play);
        return reward === undefined ? [] : [{ play: play as SampledOutcome[], reward }];
      });
      if (plays.length === 0) return [];
      const { id } = episodes[index][0];
      const { advantages, average } = compareWithBaseline(plays.map(({ reward }) => reward), state.averages[id], settings);
      averages[id] = average;
      return plays.flatMap(({ play }, draw) => play.map((outcome) => ({ ...outcome, advantage: advantages[draw] })));
    });

    const report = { sampled: scored, outcomes: [...new Map(scored.map((outcome) => [outcome.module, outcome])).values()] };
    if (scored.every(({ rollout }) => rollout.logits.length === 0)) return { ...report, policy, state, metrics: {} };

    const spread = Math.sqrt(mean(scored.map(({ advantage }) => advantage ** 2))) || 1;
    const { weights, moments, kl, clipFraction } = await context.compute('updatePpo', {
      policy,
      moments: state.moments,
      observations: joinFloats(scored.map(({ rollout }) => rollout.trajectory.observations)),
      actions: joinFloats(scored.map(({ rollout }) => rollout.trajectory.actions)),
      sampledLogits: joinFloats(scored.map(({ rollout }) => rollout.logits)),
      advantages: joinFloats(scored.map(({ rollout, advantage }) => rollout.logits.map(() => advantage / spread))),
      settings,
      seed: context.seed('update'),
    });
    return { ...report, policy: withWeights(policy, weights), state: { moments, averages }, metrics: { kl, clip_fraction: clipFraction } };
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
