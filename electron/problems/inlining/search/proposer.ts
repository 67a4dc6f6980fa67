// A small network that learns, from the moves tried so far on this program, how far off their first guesses were.
import { Random } from '../../../../shared/random';
import { sum } from '../../../../shared/statistics';
import { fitRowsTask } from '../../../learners/fitting/supervised';
import { randomNetwork } from '../../../policy/network';
import { fitScaling } from '../../../policy/scaling';
import { Scorer } from '../../../policy/scorer';
import type { Compute } from '../../../rollouts/task';
import { type FunctionMove, MOVE_KINDS } from './function-moves';
import type { Estimate } from './move';

/** A move's features, and then by how many of its spreads it beat its first guess. */
export type Label = number[];

export const MAX_LABELS = 4000;
const FEWEST_LABELS = 64;
const LARGEST_SURPRISE = 3;

function featuresOf({ kind, subjects, changes = [], users, gain, spread, facts }: FunctionMove): number[] {
  return [
    ...MOVE_KINDS.map((each) => Number(each === kind)),
    ...[subjects.length, changes.length, users.length, sum(users.map(([, calls]) => calls)), gain / spread],
    ...Object.values(facts).map(Number),
  ];
}

export function labelOf(move: FunctionMove, gain: number): Label {
  const surprise = Math.max(-LARGEST_SURPRISE, Math.min(LARGEST_SURPRISE, (gain - move.gain) / move.spread));
  return [...featuresOf(move), surprise].map((value) => Number(value.toPrecision(4)));
}

export async function trainProposer(
  labels: readonly Label[],
  seed: string,
  compute: Compute,
): Promise<(move: FunctionMove) => Estimate> {
  if (labels.length < FEWEST_LABELS) return ({ gain, spread }) => ({ gain, spread });
  const columns = labels[0].slice(0, -1).map((_, column) => labels.map((label) => label[column]));
  const inputs = columns.flatMap((values, column) => fitScaling(column, values));
  const features = columns.map((_, column) => ({
    name: String(column),
    port: 0,
    type: 'int64_t' as const,
    shape: [1],
  }));
  const network = randomNetwork([inputs.length, 24, 1], new Random(seed));
  const weights = await compute(fitRowsTask, {
    policy: { features, inputs, network },
    rows: Float32Array.from(labels.flatMap((label) => label.slice(0, -1))),
    targets: Float32Array.from(labels, (label) => label.at(-1)!),
    importance: new Float32Array(labels.length).fill(1),
    loss: 'squared',
    updates: 300,
    learningRate: 0.01,
    weightDecay: 1,
    seed,
  });
  const scorer = new Scorer({ features, inputs, network: { ...network, weights } });
  return (move) => {
    const surprise = Math.min(LARGEST_SURPRISE, scorer.logit(Float32Array.from(featuresOf(move))));
    return { gain: move.gain + surprise * move.spread, spread: move.spread };
  };
}
