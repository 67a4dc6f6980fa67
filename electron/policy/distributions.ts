import type { Random } from '../../shared/random';
import { sum } from '../../shared/statistics';
import { elementCount, type TensorSpec } from '../compiler/tensor-spec';
import { exactEntropy } from './entropy';
import { type Exploration, flipProbability, greedyAction, SOFTMAX } from './exploration';
import type { Policy } from './policy';

type Logits = ArrayLike<number>;

/** How the logits of one decision become a reply. An action is the very number that clang is sent. */
export interface Distribution {
  greedy(logits: Logits): number;
  sample(logits: Logits, random: Random): number;
  logProbability(logits: Logits, action: number): number;
  entropy(logits: Logits): number;
  /** KL(before ‖ after). */
  divergence(before: Logits, after: Logits): number;
}

/** Slopes are in each logit. */
export interface SmoothDistribution extends Distribution {
  logProbabilitySlopes(logits: Logits, action: number): number[];
  entropySlopes(logits: Logits): number[];
}

/** Yes or no; one of several columns; or a number. */
export type ActionSpace = 'binary' | 'choice' | 'continuous';

/** Sampling a register at a temperature of 1 makes the allocator evict in circles, and a compile ten times slower. */
const CHOICE_TEMPERATURE = 0.1;
/** A continuous reply is `(logit + offset) * scale`, from 0 to `limit`. LLVM cuts it to an unsigned integer. */
export const CONTINUOUS = { offset: 64, scale: 256, limit: 2 ** 16, spread: 0.3 };

export function actionSpaceOf(features: readonly TensorSpec[], decision: TensorSpec): ActionSpace {
  if (decision.type === 'float') return 'continuous';
  return features.some((feature) => elementCount(feature) > 1) ? 'choice' : 'binary';
}

export function distributionOf(policy: Policy, exploration: Exploration = SOFTMAX): Distribution {
  if (exploration.kind === 'softmax') return smoothDistributionOf(policy);
  return { flips, epsilon }[exploration.kind](exploration.rate);
}

export function smoothDistributionOf({ features, outputSpec }: Policy): SmoothDistribution {
  return DISTRIBUTIONS[actionSpaceOf(features, outputSpec[0].tensor_spec)];
}

function discrete(
  greedy: (logits: number[]) => number,
  logProbabilities: (logits: number[]) => number[],
): Distribution {
  const of = (logits: Logits): number[] => logProbabilities(Array.from(logits));
  return {
    greedy: (logits) => greedy(Array.from(logits)),
    sample(logits, random) {
      let left = random.uniform();
      const drawn = of(logits).findIndex((logProbability) => (left -= Math.exp(logProbability)) < 0);
      // Rounding can leave the probabilities just short of 1.
      return drawn < 0 ? greedy(Array.from(logits)) : drawn;
    },
    logProbability: (logits, action) => of(logits)[action],
    entropy: (logits) => exactEntropy(of(logits)),
    divergence(before, after) {
      const later = of(after);
      return sum(
        of(before).map((earlier, action) =>
          earlier === -Infinity ? 0 : Math.exp(earlier) * (earlier - later[action]),
        ),
      );
    },
  };
}

/** A score for each answer of a discrete decision. A lone logit is that of a yes, against 0 for a no. */
export function scoresOfActions(logits: number[]): number[] {
  return logits.length === 1 ? [0, ...logits] : logits;
}

function argmax(scores: number[]): number {
  return scores.indexOf(Math.max(...scores));
}

function epsilon(rate: number): Distribution {
  return discrete(
    (logits) => argmax(scoresOfActions(logits)),
    (logits) => {
      const scores = scoresOfActions(logits);
      const [best, each] = [argmax(scores), rate / scores.filter((score) => score > -Infinity).length];
      return scores.map((score, action) =>
        score === -Infinity ? score : Math.log(each + (action === best ? 1 - rate : 0)),
      );
    },
  );
}

function flips(rate: number): Distribution {
  const chanceOfNo = (logit: number): number =>
    greedyAction(logit) ? flipProbability(rate, logit) : 1 - flipProbability(rate, logit);
  return {
    ...discrete(
      ([logit]) => greedyAction(logit),
      ([logit]) => [Math.log(chanceOfNo(logit)), Math.log1p(-chanceOfNo(logit))],
    ),
    // This runs for most decisions of a run, so it makes no arrays.
    sample: (logits, random) => Number(random.uniform() >= chanceOfNo(logits[0])),
  };
}

/** `fixed` are the scores of the first actions, which the network does not give. */
function softmax(fixed: number[], temperature: number): SmoothDistribution {
  const logProbabilities = (logits: Logits): number[] => {
    const scores = [...fixed, ...Array.from(logits)];
    const top = Math.max(...scores);
    const margins = scores.map((score) => (score === top ? 0 : (score - top) / temperature));
    const logTotal = Math.log(sum(margins.map(Math.exp)));
    return margins.map((margin) => margin - logTotal);
  };
  const inLogits = (slopes: number[]): number[] => slopes.slice(fixed.length).map((slope) => slope / temperature);
  return {
    ...discrete((logits) => argmax([...fixed, ...logits]), logProbabilities),
    logProbabilitySlopes: (logits, action) =>
      inLogits(logProbabilities(logits).map((log, other) => Number(other === action) - Math.exp(log))),
    entropySlopes(logits) {
      const logs = logProbabilities(logits);
      const entropy = exactEntropy(logs);
      return inLogits(logs.map((log) => (log === -Infinity ? 0 : -Math.exp(log) * (log + entropy))));
    },
  };
}

/** A normal distribution of fixed spread around the logit. Its entropy is the differential one, in the logit's units. */
function normal({ offset, scale, limit, spread }: typeof CONTINUOUS): SmoothDistribution {
  const reply = (logit: number): number =>
    Math.floor(Math.min(limit, Math.max(0, Math.fround(logit + offset) * scale)));
  const deviation = (logits: Logits, action: number): number => ((action + 0.5) / scale - offset - logits[0]) / spread;
  const logPeak = -Math.log(spread * Math.sqrt(2 * Math.PI));
  return {
    greedy: (logits) => reply(logits[0]),
    sample: (logits, random) => reply(logits[0] + spread * random.normal()),
    logProbability: (logits, action) => logPeak - deviation(logits, action) ** 2 / 2,
    entropy: () => 0.5 - logPeak,
    divergence: (before, after) => ((before[0] - after[0]) / spread) ** 2 / 2,
    logProbabilitySlopes: (logits, action) => [deviation(logits, action) / spread],
    entropySlopes: () => [0],
  };
}

export const DISTRIBUTIONS: Record<ActionSpace, SmoothDistribution> = {
  binary: { ...softmax([0], 1), greedy: (logits) => greedyAction(logits[0]) },
  choice: softmax([], CHOICE_TEMPERATURE),
  continuous: normal(CONTINUOUS),
};
