import { z } from 'zod';
import { type Calls, takes } from '../call';
import type { ModuleRewards } from '../inspection';
import { runIdSchema } from '../run-summary';

/** Without a step: the final result, or the latest step of a run that has none yet. */
const runAtStep = z.object({ runId: runIdSchema, step: z.int().nonnegative().optional() });

export const inspectCalls = {
  /** Gives nothing before the warm start has ended. */
  'inspect.rewards': takes(runAtStep).gives<ModuleRewards | undefined>(),
} satisfies Calls;
