import type { Random } from '../../shared/random';
import type { Split } from '../../shared/run-records';

/**
 * Assigns `count` modules, in order of size, to splits of the given weights. Each run of neighbours is dealt out in
 * a random order, so that every split gets small and large modules alike.
 */
export function dealSplits(count: number, weights: Record<Split, number>, random: Random): Split[] {
  const splits = (Object.keys(weights) as Split[]).filter((split) => weights[split] > 0);
  const total = splits.reduce((weight, split) => weight + weights[split], 0);
  const dealt = { train: 0, validation: 0, test: 0 };
  const inTurn = Array.from({ length: count }, (_, index) => {
    const owed = (split: Split): number => ((index + 1) * weights[split]) / total - dealt[split];
    // Training comes first, so that the smallest corpus can still be trained on.
    const next =
      index === 0 && weights.train > 0
        ? 'train'
        : splits.reduce((most, split) => (owed(split) > owed(most) ? split : most));
    dealt[next]++;
    return next;
  });
  const neighbours = Math.round(total / Math.min(...splits.map((split) => weights[split])));
  const assigned: Split[] = [];
  for (let start = 0; start < count; start += neighbours)
    assigned.push(...random.shuffled(inTurn.slice(start, start + neighbours)));
  return assigned;
}
