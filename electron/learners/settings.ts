import * as z from 'zod';

export const count = z.int().positive();
export const repeats = count.max(10_000);
export const positive = z.number().positive();
export const nonnegative = z.number().nonnegative();

/** The two settings that every learner has, with its own defaults. */
export function stepSettings(
  modulesPerStep: number,
  validateEvery: number,
): Record<'modulesPerStep' | 'validateEvery', z.ZodDefault<z.ZodInt>> {
  return {
    modulesPerStep: count.default(modulesPerStep).meta({
      title: 'Modules a step',
      description: 'How many modules the sampler draws. The whole-corpus sampler gives all.',
    }),
    validateEvery: count.default(validateEvery).meta({
      title: 'Validate every',
      description: 'Steps between checkpoints, each measured on the validation modules.',
    }),
  };
}
