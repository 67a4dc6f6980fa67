import * as z from 'zod';
import { Random } from '../../shared/random';
import { widened } from '../policy/deferral';
import { randomNetwork } from '../policy/network';
import { withWeights } from '../policy/policy';
import { type Experience, experienceSettings, explore, newest } from './experience';
import { type Moments, zeroMoments } from './fitting/optimizers';
import { updateQTask } from './fitting/q-update';
import type { Learner } from './learner';
import { count, positive, stepSettings } from './settings';

const EPSILON = 0.05;

const settingsSchema = z.strictObject({
  ...stepSettings(8, 4),
  ...experienceSettings,
  epsilon: positive
    .max(1)
    .default(EPSILON)
    .meta({ title: 'Epsilon', description: 'The share of decisions that an exploring compile answers at random.' }),
  discount: positive
    .max(1)
    .default(1)
    .meta({ title: 'Discount', description: 'What is left of a reward for each decision that it lies ahead.' }),
  lookahead: count.default(32).meta({
    title: 'Lookahead',
    description: 'A target is the value this many decisions later, or the reward if that comes first.',
  }),
  targetEvery: count
    .default(25)
    .meta({ title: 'Target refresh', description: 'Updates between copies of the network that gives the targets.' }),
  rewardScale: positive
    .default(100)
    .meta({ title: 'Reward scale', description: 'Turns rewards into the units of the logits. At 100, a logit is 1%.' }),
});
export type DqnSettings = z.infer<typeof settingsSchema>;

interface DqnState {
  replay: Experience[];
  /** The weights of the value network, which has the policy's shape. Absent before the first step. */
  value?: Float32Array;
  moments: [policy: Moments, value: Moments];
}

/** Deep Q-learning with dueling networks: the policy's logits are the advantages, so it exports like any other. */
export const dqn: Learner<DqnSettings, DqnState> = {
  name: 'dqn',
  help: 'answers some decisions at random, and learns the value of each answer',
  settings: settingsSchema,
  compilesAModule: ({ rolloutsPerModule }) => 1 + rolloutsPerModule,
  exploration: { kind: 'epsilon', rate: EPSILON },

  initialState: ({ network: { weights } }) => ({
    replay: [],
    moments: [zeroMoments(weights.length), zeroMoments(weights.length)],
  }),

  async step(policy, state, context) {
    const { settings } = context;
    const exploration = { kind: 'epsilon', rate: settings.epsilon } as const;
    const { greedy, exploring, ...report } = await explore(policy, exploration, settings.rolloutsPerModule, context);
    const fresh = againstGreedy([...greedy, ...exploring], greedy);
    const replay = [...state.replay, ...fresh];
    if (replay.length === 0) return { ...report, policy, state, metrics: {} };

    const { weights, value, moments, error } = await context.compute(updateQTask, {
      policy,
      value: state.value ?? randomNetwork(policy.network.sizes, new Random(context.seed('value'))).weights,
      moments: state.moments,
      replay,
      settings,
      seed: context.seed('update'),
    });
    return {
      ...report,
      policy: widened(
        withWeights(policy, weights),
        fresh.map(({ observations }) => observations),
      ),
      state: { replay: newest(replay, settings.memoryMegabytes), value, moments },
      metrics: { td_error: error },
    };
  },
};

/** No feature tells which module a decision is in, so what a module earns whatever is answered would be mere noise. */
function againstGreedy(experiences: Experience[], greedy: Experience[]): Experience[] {
  const rewards = new Map(greedy.map(({ id, reward }) => [id, reward]));
  return experiences.flatMap((experience) => {
    const usual = rewards.get(experience.id);
    return usual === undefined ? [] : { ...experience, reward: experience.reward - usual };
  });
}
