import * as z from 'zod';
import { Random } from '../../shared/random';
import { standardDeviation } from '../../shared/statistics';
import { SOFTMAX } from '../policy/exploration';
import { adam, type Moments, momentum, zeroMoments } from './fitting/optimizers';
import { combination, lengthOf } from './fitting/vectors';
import type { Learner } from './learner';
import {
  completeTrials,
  type CompleteTrial,
  evaluate,
  evaluateCentre,
  moved,
  perturbationSettings,
  scaleOf,
  type Trial,
  widenedBy,
} from './perturbations';
import { traceFault, traceOfPair, traceSettings } from './random-trace';
import { lasso, ridge } from './regression-gradient';
import { sampleForEntropy } from './sampling';
import { count, positive, stepSettings } from './settings';

const settingsSchema = z.strictObject({
  ...stepSettings(2, 2),
  ...perturbationSettings,
  estimator: z.enum(['antithetic', 'forward']).default('antithetic').meta({
    title: 'Estimator',
    description: 'Compare each perturbation with its mirror image, or with the unperturbed policy.',
  }),
  gradient: z.enum(['monte-carlo', 'ridge', 'lasso']).default('monte-carlo').meta({
    title: 'Gradient',
    description: 'Average the perturbations by their rewards, or fit the gradient to them. lasso moves few weights.',
  }),
  regularization: positive.lt(1).default(0.1).meta({
    title: 'Regularization',
    description: 'How hard ridge and lasso pull the gradient to zero, between 0 and 1.',
  }),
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
  ...traceSettings,
});
type EsSettings = z.infer<typeof settingsSchema>;

interface EsState {
  scale: Float32Array;
  moments: Moments;
}

/** Evolution strategies: perturb the weights, compile greedily, and move towards the perturbations that did better. */
export const es: Learner<EsSettings, EsState> = {
  name: 'es',
  help: 'perturbs the weights, and learns from one number a compile',
  settings: settingsSchema,
  faultIn: traceFault,
  compilesAModule: ({ directions, estimator }) => 1 + directions * (estimator === 'antithetic' ? 2 : 1),
  exploration: SOFTMAX,

  initialState: (policy) => ({ scale: scaleOf(policy), moments: zeroMoments(policy.network.weights.length) }),

  async step(policy, state, context) {
    const { settings } = context;
    const unperturbed = evaluateCentre(policy, context);
    const tryDirection = async (index: number): Promise<Trial> => {
      const random = new Random(context.seed('direction', index));
      const direction = state.scale.map(() => random.normal());
      const trace = traceOfPair(context, index);
      const rewardAt = async (distance: number): Promise<number | undefined> => {
        if (distance !== 0)
          return (await evaluate(moved(policy, state.scale, direction, distance), context, trace)).reward;
        const { reward, traceRewards } = await unperturbed;
        return trace === undefined ? reward : traceRewards?.[trace];
      };
      const distances = [settings.sigma, settings.estimator === 'antithetic' ? -settings.sigma : 0];
      const [ahead, behind] = await Promise.all(distances.map(rewardAt));
      return { direction, ahead, behind };
    };
    const [centre, sampled, ...trials] = await Promise.all([
      unperturbed,
      sampleForEntropy(context, policy, SOFTMAX),
      ...Array.from({ length: settings.directions }, (_, index) => tryDirection(index)),
    ]);

    const report = { outcomes: centre.outcomes, sampled };
    const gradient = estimateGradient(trials, settings);
    if (!gradient) return { ...report, policy, state, metrics: { accepted: 0 } };
    const moments = structuredClone(state.moments);
    const descent = new Float32Array(gradient.length);
    ({ adam, momentum })[settings.optimizer](descent, gradient, moments, settings.learningRate);
    const next = widenedBy(moved(policy, state.scale, descent, -1), centre);
    return { ...report, policy: next, state: { ...state, moments }, metrics: { accepted: 1 } };
  },
};

/** The gradient of the reward, in units of the scale. Undefined when too many trials failed. */
export function estimateGradient(trials: readonly Trial[], settings: EsSettings): Float32Array | undefined {
  const complete = completeTrials(trials);
  if (!complete) return undefined;

  const isAntithetic = settings.estimator === 'antithetic';
  const merit = ({ ahead, behind }: CompleteTrial): number => (isAntithetic ? Math.max(ahead, behind) : ahead);
  const best = complete.sort((a, b) => merit(b) - merit(a)).slice(0, settings.topDirections);
  const distance = (isAntithetic ? 2 : 1) * settings.sigma;
  const unit = settings.normalizeRewards
    ? standardDeviation(best.flatMap(({ ahead, behind }) => [ahead, behind])) || 1
    : distance;

  const directions = best.map(({ direction }) => direction);
  const slopes = best.map(({ ahead, behind }) => (ahead - behind) / unit);
  const average = combination(
    directions,
    slopes.map((slope) => slope / best.length),
  );
  if (settings.gradient === 'monte-carlo') return average;
  const fitted = { ridge, lasso }[settings.gradient](directions, slopes, settings.regularization);
  // A fit to a few directions is far shorter than their average. At one length, one learning rate suits all three.
  const stretch = lengthOf(average) / (lengthOf(fitted) || 1);
  return fitted.map((slope) => slope * stretch);
}
