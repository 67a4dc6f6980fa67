import type { Random } from '../../../../shared/random';
import { sum } from '../../../../shared/statistics';

/** `count` indexes, each as often as its weight deserves, to within one. Independent draws would be far noisier. */
export function drawEvenly(weights: ArrayLike<number> & Iterable<number>, count: number, random: Random): number[] {
  const spacing = sum(weights) / count;
  const offset = random.uniform();
  let [index, upperEdge] = [0, weights[0]];
  return Array.from({ length: count }, (_, draw) => {
    while (upperEdge <= (draw + offset) * spacing && index < weights.length - 1) upperEdge += weights[++index];
    return index;
  });
}
