import { Random } from '../../shared/random';
import { elementCount, type TensorSpec } from '../compiler/tensor-spec';
import { Layout } from '../policy/layout';
import { greedyModel } from '../policy/model';
import type { Policy } from '../policy/policy';
import { spaceOf } from './choices';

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
  const decide = greedyModel(policy).bind(features);
  const outcomesOf = (answers: number[]): number[] => (spaceOf(policy) === 'continuous' ? orderOf(answers) : answers);
  const answers = observations.map((observation) => decide(observation, ''));
  const outcomes = outcomesOf(answers);
  return shuffled.map((feature) => {
    const places = placesOf(features, feature, observations);
    const values = observations.flatMap((observation, index) => places[index].map((at) => observation[at]));
    return Array.from({ length: SHUFFLES }, (_, round) => {
      const dealt = new Random('shuffle', feature, round).shuffled(values);
      let next = 0;
      const again = observations.map((observation, index) => {
        const altered = observation.slice();
        for (const at of places[index]) altered[at] = dealt[next++];
        return places[index].every((at) => altered[at] === observation[at]) ? answers[index] : decide(altered, '');
      });
      return outcomesOf(again).filter((outcome, index) => outcome !== outcomes[index]).length / observations.length;
    });
  });
}

/** Where each observation holds the feature. An illegal candidate's place holds nothing. */
function placesOf(features: TensorSpec[], feature: number, observations: Float32Array[]): number[][] {
  const layout = new Layout(features);
  const start = new Layout(features.slice(0, feature)).width;
  const columns = Array.from({ length: elementCount(features[feature]) }, (_, column) => column);
  return observations.map((observation) =>
    columns
      .filter((column) => columns.length === 1 || layout.isLegal(observation, column))
      .map((column) => start + column),
  );
}

/** A continuous answer matters only against another, so each is set against the next of the sample. */
function orderOf(answers: number[]): number[] {
  return answers.map((answer, index) => Math.sign(answer - answers[(index + 1) % answers.length]));
}

export const shuffleFeaturesTask = { name: 'shuffleFeatures', run: shuffleFeatures };
