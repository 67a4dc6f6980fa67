import * as z from 'zod';
import { Random } from '../../shared/random';
import { sum } from '../../shared/statistics';
import { SOFTMAX } from '../policy/exploration';
import { addScaled, combination, dot, lengthOf } from './fitting/vectors';
import type { Learner } from './learner';
import {
  completeTrials,
  type CompleteTrial,
  evaluate,
  evaluateCentre,
  moved,
  perturbationSettings,
  scaleOf,
  widenedBy,
} from './perturbations';
import { sampleForEntropy } from './sampling';
import { positive, stepSettings } from './settings';

const settingsSchema = z.strictObject({
  ...stepSettings(2, 2),
  ...perturbationSettings,
  radius: positive
    .default(1)
    .meta({ title: 'Radius', description: 'The longest first move, as a multiple of a perturbation.' }),
  minRadius: positive
    .default(0.25)
    .meta({ title: 'Least radius', description: 'The radius never shrinks below this.' }),
  growFactor: z.number().min(1).default(1.5).meta({
    title: 'Growth',
    description: 'Multiplies the radius when a move to its edge gains much of what was predicted.',
  }),
  shrinkFactor: positive
    .max(1)
    .default(0.5)
    .meta({ title: 'Shrinkage', description: 'Multiplies the radius when a move is refused.' }),
});
type TrustRegionSettings = z.infer<typeof settingsSchema>;

interface TrustRegionState {
  scale: Float32Array;
  /** Absent until the first move. */
  radius?: number;
}

/** The gain in reward at `x` perturbations along one direction: slope · x + curvature · x² / 2. */
export interface Parabola {
  slope: number;
  curvature: number;
}

/** The share of the predicted gain that earns a larger radius. */
const GOOD_PREDICTION = 0.5;
const BISECTIONS = 100;

/** Second-order ES: model the reward as a quadratic, and go to its best point within a radius that follows its merit. */
export const trustRegion: Learner<TrustRegionSettings, TrustRegionState> = {
  name: 'trust-region',
  help: 'fits a quadratic to perturbations of the weights, and moves only as far as it holds',
  settings: settingsSchema,
  compilesAModule: ({ directions }) => 2 + 2 * directions,
  exploration: SOFTMAX,

  initialState: (policy) => ({ scale: scaleOf(policy) }),

  async step(policy, state, context) {
    const { settings } = context;
    const { scale, radius = settings.radius } = state;
    const directions = orthogonalDirections(settings.directions, scale.length, new Random(context.seed('directions')));
    const [centre, sampled, ...trials] = await Promise.all([
      evaluateCentre(policy, context),
      sampleForEntropy(context, policy, SOFTMAX),
      ...directions.map(async (direction) => {
        const pair = [1, -1].map((side) => evaluate(moved(policy, scale, direction, side * settings.sigma), context));
        const [ahead, behind] = await Promise.all(pair);
        return { direction, ahead: ahead.reward, behind: behind.reward };
      }),
    ]);
    const [before, complete] = [centre.reward, completeTrials(trials)];
    if (before === undefined || !complete)
      return { policy, state, outcomes: centre.outcomes, sampled, metrics: { accepted: 0, radius } };

    const model = complete.map((trial) => parabolaThrough(trial, before));
    const move = bestWithin(model, radius);
    const direction = combination(
      complete.map((trial) => trial.direction),
      move,
    );
    const candidate = moved(policy, scale, direction, settings.sigma);
    const after = await evaluate(candidate, context);
    const gain = (after.reward ?? -Infinity) - before;
    // The reward is flat between changes of a decision, and a level move may bring one within reach.
    const isKept = gain >= 0 && move.some(Boolean);
    const next = nextRadius(radius, { length: lengthOf(move), predicted: predictedGain(model, move), gain }, settings);
    return {
      policy: widenedBy(isKept ? candidate : policy, centre),
      state: { scale, radius: next },
      outcomes: (isKept ? after : centre).outcomes,
      sampled,
      metrics: { accepted: Number(isKept), radius: next },
    };
  },
};

/** At right angles, and each as long as a normal one is on average. There can be no more than there are weights. */
export function orthogonalDirections(wanted: number, weights: number, random: Random): Float32Array[] {
  const directions: Float32Array[] = [];
  while (directions.length < Math.min(wanted, weights)) {
    const drawn = Float32Array.from({ length: weights }, () => random.normal());
    for (const earlier of directions) addScaled(drawn, -dot(drawn, earlier) / weights, earlier);
    const stretch = Math.sqrt(weights) / lengthOf(drawn);
    directions.push(drawn.map((value) => value * stretch));
  }
  return directions;
}

export function parabolaThrough({ ahead, behind }: CompleteTrial, centre: number): Parabola {
  return { slope: (ahead - behind) / 2, curvature: ahead - 2 * centre + behind };
}

export function predictedGain(model: readonly Parabola[], move: readonly number[]): number {
  return sum(model.map(({ slope, curvature }, i) => slope * move[i] + (curvature * move[i] ** 2) / 2));
}

/** The exact maximum: x = slope / (λ - curvature), for the least λ above zero and every curvature that keeps x inside. */
export function bestWithin(model: readonly Parabola[], radius: number): number[] {
  const moveAt = (lambda: number): number[] =>
    model.map(({ slope, curvature }) => slope && slope / (lambda - curvature));
  const curvatures = model.map(({ curvature }) => curvature);
  const least = Math.max(0, ...curvatures);
  let [low, high] = [least, least + lengthOf(model.map(({ slope }) => slope)) / radius];
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = (low + high) / 2;
    if (lengthOf(moveAt(middle)) > radius) low = middle;
    else high = middle;
  }
  const move = moveAt(high);
  // A direction that curves upwards gains on both sides, even with no slope, so it takes the length that is left.
  const upwards = least > 0 ? curvatures.indexOf(least) : -1;
  if (upwards < 0) return move;
  const others = move.with(upwards, 0);
  const left = Math.sqrt(Math.max(0, radius ** 2 - dot(others, others)));
  return move.with(upwards, model[upwards].slope < 0 ? -left : left);
}

/** A move that changes no decision gains nothing, and that says nothing against the radius. */
export function nextRadius(
  radius: number,
  { length, predicted, gain }: { length: number; predicted: number; gain: number },
  { minRadius, growFactor, shrinkFactor }: TrustRegionSettings,
): number {
  if (gain < 0) return Math.max(minRadius, radius * shrinkFactor);
  return length > 0.99 * radius && gain > GOOD_PREDICTION * predicted ? radius * growFactor : radius;
}
