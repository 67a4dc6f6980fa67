import type { Handlers } from '../../shared/call';
import type { inspectCalls } from '../../shared/calls/inspect';
import { compareModule, comparePolicies } from '../inspection/compare-policies';
import { featureImportance } from '../inspection/importance';
import { inspectModule } from '../inspection/inspect-module';
import { inspectPlan } from '../inspection/inspect-plan';
import { readHistory } from '../inspection/module-history';
import { readRewards } from '../inspection/rewards';
import { whatIf } from '../inspection/what-if';
import { openRun } from '../library/registry';

export const inspectHandlers: Handlers<typeof inspectCalls> = {
  'inspect.rewards': async ({ runId, step }) => readRewards(await openRun(runId), step),
  'inspect.history': async ({ runId, module }, { signal }) => readHistory(await openRun(runId), module, signal),
  'inspect.module': async ({ runId, ...wanted }, context) => inspectModule(await openRun(runId), wanted, context),
  'inspect.whatIf': async ({ runId, ...wanted }, context) => whatIf(await openRun(runId), wanted, context),
  'inspect.importance': async ({ runId, step }, context) => featureImportance(await openRun(runId), step, context),
  'inspect.comparePolicies': async ({ runId, ...policies }, context) =>
    comparePolicies(await openRun(runId), policies, context),
  'inspect.compareModule': async ({ runId, ...wanted }, context) =>
    compareModule(await openRun(runId), wanted, context),
  'inspect.plan': async ({ runId }, { signal }) => inspectPlan(await openRun(runId), signal),
};
