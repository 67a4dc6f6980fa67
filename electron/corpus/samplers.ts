import { UserError } from '../../shared/errors';
import { Random } from '../../shared/random';
import type { SamplerName } from '../../shared/run-config';

/** Draws `count` modules for a step, counted from 1. The draw depends on the seed and the step alone. */
export type Sampler<Module> = (step: number, count: number) => Module[];

/** `modules` are in rising order of size. */
type SamplerFactory = <Module>(modules: readonly Module[], seed: number) => Sampler<Module>;

/** One module from each of `count` equal slices of the size order. */
const bucketed: SamplerFactory = (modules, seed) => (step, count) => {
  const random = new Random(seed, 'bucketed', step);
  const buckets = Math.min(count, modules.length);
  const edge = (bucket: number): number => Math.floor((bucket * modules.length) / buckets);
  return Array.from(
    { length: buckets },
    (_, bucket) => modules[edge(bucket) + random.below(edge(bucket + 1) - edge(bucket))],
  );
};

/** Deals a shuffled deck, and shuffles again when too few are left for a step. */
const shuffled: SamplerFactory = (modules, seed) => (step, count) => {
  const hand = Math.min(count, modules.length);
  const handsPerDeck = Math.floor(modules.length / hand);
  const deck = new Random(seed, 'shuffled', Math.floor((step - 1) / handsPerDeck)).shuffled(modules);
  const start = ((step - 1) % handsPerDeck) * hand;
  return deck.slice(start, start + hand);
};

/** Every module on each call, for a reward that only the whole set has. */
const whole: SamplerFactory = (modules) => (_step, count) => {
  if (count !== modules.length) {
    throw new UserError(
      `The whole-corpus sampler gives all ${modules.length} modules, but ${count} were asked for. Ask for all, or use another sampler.`,
    );
  }
  return [...modules];
};

export const samplers: Record<SamplerName, SamplerFactory> = { bucketed, shuffled, whole };
