import * as z from 'zod';
import { Random } from '../../shared/random';
import { mean, standardDeviation } from '../../shared/statistics';
import { widened } from '../policy/deferral';
import { SOFTMAX } from '../policy/exploration';
import { type Policy, withWeights } from '../policy/policy';
import { adam, type Moments, momentum, zeroMoments } from './fitting/optimizers';
import type { Learner, Outcome, RolloutRequest, StepContext } from './learner';
import { sampleForEntropy } from './sampling';
import { count, positive, repeats, stepSettings } from './settings';

const settingsSchema = z.strictObject({
  ...stepSettings(2, 2),
  directions: repeats
    .default(8)
    .meta({ title: 'Directions', description: 'Random perturbations of the weights a step.' }),
  estimator: z.enum(['antithetic', 'forward']).default('antithetic').meta({
    title: 'Estimator',
    description: 'Compare each perturbation with its mirror image, or with the unperturbed policy.',
  }),
  sigma: positive
    .default(0.3)
    .meta({ title: 'Sigma', description: 'The size of a perturbation, relative to |w| + 0.01 of the warm start.' }),
  topDirections: count
    .optional()
    .meta({ title: 'Top directions', description: 'Use only this many of the best directions. All when empty.' }),
  normalizeRewards: z
    .boolean()
    .default(true)
    .meta({ title: 'Normalize rewards', description: 'Divide reward differences by their spread.' }),
  optimizer: z
    .enum(['adam', 'momentum'])
    .default('momentum')
    .meta({ title: 'Optimizer', description: 'How the gradient estimate moves the weights.' }),
  learningRate: positive
    .default(0.3)
    .meta({ title: 'Learning rate', description: 'The step size, relative to |w| + 0.01 of the warm start.' }),
});
type EsSettings = z.infer<typeof settingsSchema>;

interface EsState {
  /** |w| + 0.01 of the warm start: the unit that each weight is perturbed and moved in. */
  scale: Float32Array;
  moments: Moments;
}

/** A direction in weight space, with the reward along it and that of its mirror image or of the unperturbed policy. */
export interface Trial {
  direction: Float32Array;
  ahead: number | undefined;
  behind: number | undefined;
}

const MIN_SUCCESS_SHARE = 0.4;

/** Evolution strategies: perturb the weights, compile greedily, and move towards the perturbations that did better. */
export const es: Learner<EsSettings, EsState> = {
  name: 'es',
  help: 'perturbs the weights, and learns from one number a compile',
  settings: settingsSchema,
  compilesAModule: ({ directions, estimator }) => 1 + directions * (estimator === 'antithetic' ? 2 : 1),
  exploration: SOFTMAX,

  initialState: ({ network: { weights } }) => ({
    scale: weights.map((weight) => Math.abs(weight) + 0.01),
    moments: zeroMoments(weights.length),
  }),

  async step(policy, state, context) {
    const { settings } = context;
    const moved = (direction: Float32Array, distance: number): Policy =>
      withWeights(
        policy,
        policy.network.weights.map((weight, i) => weight + distance * state.scale[i] * direction[i]),
      );

    // Every evaluation of a step compiles the same modules, so that differences come from the weights alone.
    const centre = evaluate(policy, context, { sizesOnly: !policy.deferral });
    const tryDirection = async (index: number): Promise<Trial> => {
      const random = new Random(context.seed('direction', index));
      const direction = state.scale.map(() => random.normal());
      const [ahead, behind] = await Promise.all([
        evaluate(moved(direction, settings.sigma), context),
        settings.estimator === 'antithetic' ? evaluate(moved(direction, -settings.sigma), context) : centre,
      ]);
      return { direction, ahead: ahead.reward, behind: behind.reward };
    };
    const [{ outcomes }, sampled, ...trials] = await Promise.all([
      centre,
      sampleForEntropy(context, policy, SOFTMAX),
      ...Array.from({ length: settings.directions }, (_, index) => tryDirection(index)),
    ]);

    const gradient = estimateGradient(trials, settings);
    if (!gradient) return { policy, state, outcomes, sampled, metrics: { accepted: 0 } };
    const moments = structuredClone(state.moments);
    const descent = new Float32Array(gradient.length);
    ({ adam, momentum })[settings.optimizer](descent, gradient, moments, settings.learningRate);
    const next = widened(
      moved(descent, -1),
      outcomes.map(({ rollout }) => rollout.trajectory.observations),
    );
    return { policy: next, state: { ...state, moments }, outcomes, sampled, metrics: { accepted: 1 } };
  },
};

/** The gradient of the reward, in units of the scale. Undefined when too many trials failed. */
export function estimateGradient(trials: readonly Trial[], settings: EsSettings): Float32Array | undefined {
  const complete = trials.flatMap(({ direction, ahead, behind }) =>
    ahead === undefined || behind === undefined ? [] : [{ direction, ahead, behind }],
  );
  if (complete.length < MIN_SUCCESS_SHARE * trials.length) return undefined;

  const isAntithetic = settings.estimator === 'antithetic';
  const merit = ({ ahead, behind }: { ahead: number; behind: number }): number =>
    isAntithetic ? Math.max(ahead, behind) : ahead;
  const best = complete.sort((a, b) => merit(b) - merit(a)).slice(0, settings.topDirections);
  const distance = (isAntithetic ? 2 : 1) * settings.sigma;
  const unit = settings.normalizeRewards
    ? standardDeviation(best.flatMap(({ ahead, behind }) => [ahead, behind])) || 1
    : distance;

  const gradient = new Float32Array(trials[0].direction.length);
  for (const { direction, ahead, behind } of best) {
    const slope = (ahead - behind) / unit / best.length;
    for (let i = 0; i < gradient.length; i++) gradient[i] += slope * direction[i];
  }
  return gradient;
}

/** The mean reward of the step's episodes; with the whole-corpus sampler there is one. A failed compile voids it. */
async function evaluate(
  policy: Policy,
  { modules, objective, runEpisode }: StepContext,
  request: RolloutRequest = { sizesOnly: true },
): Promise<{ reward?: number; outcomes: Outcome[] }> {
  const episodes = await Promise.all(
    objective.groups(modules).map((group) => runEpisode(group, () => ({ kind: 'greedy', policy }), request)),
  );
  return {
    reward: episodes.every(({ rewards }) => rewards)
      ? mean(episodes.flatMap(({ rewards }) => [...(rewards?.values() ?? [])]))
      : undefined,
    outcomes: episodes.flatMap(({ outcomes }) => outcomes),
  };
}
