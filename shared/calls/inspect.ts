import * as z from 'zod';
import { type Calls, takes } from '../call';
import {
  type FeatureImportance,
  type ModuleDifference,
  type ModuleHistory,
  type ModuleInspection,
  moduleKeySchema,
  type ModuleRewards,
  type PolicyComparison,
} from '../inspection';
import type { PlanInspection } from '../plan-report';
import { runIdSchema } from '../run-summary';

const index = z.int().nonnegative();
const oneRun = z.object({ runId: runIdSchema });
/** Without a step: the final result, or the latest step of a run that has none yet. */
const runAtStep = oneRun.extend({ step: index.optional() });
const module = { module: moduleKeySchema };
/** Two policy or checkpoint folders. The run gives the modules and the compiler. */
const twoPolicies = oneRun.extend({ a: z.string().min(1), b: z.string().min(1) });

/** Those that compile take the last checkpoint at or before the step. */
export const inspectCalls = {
  /** Gives nothing before the warm start has ended. */
  'inspect.rewards': takes(runAtStep).gives<ModuleRewards | undefined>(),
  'inspect.history': takes(oneRun.extend(module)).gives<ModuleHistory>(),
  'inspect.module': takes(runAtStep.extend(module)).gives<ModuleInspection>(),
  /** Compiles again with one decision answered the other way. The policy takes all later ones as they come. */
  'inspect.whatIf': takes(runAtStep.extend({ ...module, decision: index })).gives<ModuleDifference>(),
  'inspect.importance': takes(runAtStep).gives<FeatureImportance>(),
  'inspect.comparePolicies': takes(twoPolicies).gives<PolicyComparison>(),
  'inspect.compareModule': takes(twoPolicies.extend(module)).gives<ModuleDifference>(),
  /** What a search's best plan does. Nothing before its plain build has ended. */
  'inspect.plan': takes(oneRun).gives<PlanInspection | undefined>(),
} satisfies Calls;
