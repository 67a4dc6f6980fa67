import { Random } from '../../../shared/random';
import type { TensorSpec } from '../../compiler/tensor-spec';
import type { Policy } from '../../policy/policy';
import { startActing } from '../../rollouts/actor';

const SHUFFLES = 3;

export interface Shuffling {
  policy: Policy;
  features: TensorSpec[];
  /** One for each decision. */
  observations: Float32Array[];
  /** Indexes into `features`. */
  shuffled: number[];
}

/** For each feature in turn, and each of a few shuffles of its values among the decisions: the share of answers that change. */
export function shuffleFeatures({ policy, features, observations, shuffled }: Shuffling): number[][] {
  const decide = startActing({ kind: 'greedy', policy }, features);
  const answers = observations.map((observation) => decide(observation, ''));
  return shuffled.map((feature) => Array.from({ length: SHUFFLES }, (_, round) => {
    const values = new Random('shuffle', feature, round).shuffled(observations.map((observation) => observation[feature]));
    const changed = observations.filter((observation, index) => (
      values[index] !== observation[feature] && decide(observation.with(feature, values[index]), '') !== answers[index]
    ));
    return changed.length / observations.length;
  }));
}
