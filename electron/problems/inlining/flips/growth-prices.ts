import type { Outcome } from '../../../learners/learner';
import { placeOf } from './label-store';

/**
 * LLVM stops all inlining in a module once its IR has doubled, counting each inlined copy and taking back no inline
 * function that has died. Template code gets there quickly, and then comes out far larger than with the heuristic. So
 * inlining pays a price for the room that it uses: in bytes, for each estimated byte. This holds the extra price of each
 * module that has reached the limit, by its place.
 */
export type GrowthPrices = Record<string, number>;

const RISE = 0.25;
const FALL = 0.97;
const HIGHEST = 1;

/** Raises the price where a greedy compile reached the limit, and lets it ease where one did not. */
export function repriced(prices: GrowthPrices, greedy: readonly Outcome[]): GrowthPrices {
  const next = { ...prices };
  for (const { module, rollout } of greedy) {
    const place = placeOf(module);
    if (rollout.trajectory.cutShort) next[place] = Math.min(HIGHEST, (next[place] ?? 0) + RISE);
    else if (place in next) next[place] *= FALL;
  }
  return next;
}

/** Lists the modules whose probes reached the limit, so that their next ones are compiled without it. */
export function watching(prices: GrowthPrices, probes: readonly Outcome[]): GrowthPrices {
  const near = probes.filter(({ rollout }) => rollout.trajectory.cutShort).map(({ module }) => [placeOf(module), 0]);
  return { ...(Object.fromEntries(near) as GrowthPrices), ...prices };
}
