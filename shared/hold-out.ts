// How far a figure is from what the policy learned on. The files and every screen use these words.
import * as z from 'zod';

export const HOLD_OUTS = {
  testProjects: 'a held-out project',
  test: 'held-out modules of the same project',
  validation: 'modules of the same project that chose the checkpoint',
  train: 'tuned on, so not held out',
  programs: 'tuned on, so not held out',
  executed: 'tuned on, so not held out',
} as const;
type Figure = keyof typeof HOLD_OUTS;

export const holdOutSchema = z.record(z.string(), z.string());

/** The kind of each figure that a result or a model card has, by the figure's key. */
export function holdOutsOf(measured: {
  splits: object;
  programs?: unknown;
  executed?: unknown;
  testProjects?: unknown;
}): Record<string, string> {
  const figures: Partial<Record<Figure, unknown>> = { ...measured, ...measured.splits };
  return Object.fromEntries(Object.entries(HOLD_OUTS).filter(([key]) => figures[key as Figure]));
}

/** To take a regression out of the test modules raises their figure, with no learning at all. */
export function notesOnMoved(trainOn: readonly string[] = []): string[] {
  if (trainOn.length === 0) return [];
  const which = trainOn.length === 1 ? `${trainOn[0]} was` : `${trainOn.length} modules, such as ${trainOn[0]}, were`;
  return [
    `${which} moved into training by choice. That can flatter the modules that are still held out, so compare this run with others on a test project.`,
  ];
}
