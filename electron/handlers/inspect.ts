import type { Handlers } from '../../shared/call';
import type { inspectCalls } from '../../shared/calls/inspect';
import { readRewards } from '../runs/inspect/rewards';
import { openRun } from '../runs/library/registry';

export function inspectHandlers(): Handlers<typeof inspectCalls> {
  return {
    'inspect.rewards': async ({ runId, step }) => readRewards(await openRun(runId), step),
  };
}
