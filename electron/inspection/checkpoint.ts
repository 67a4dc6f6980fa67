import { UserError } from '../../shared/errors';
import type { Policy } from '../policy/policy';
import { loadPolicy } from '../policy/policy-file';
import type { RunFolder } from '../training/folder/run-folder';

/** The last checkpoint at or before a step. Without a step: a finished run's chosen one, or else the latest. */
export async function checkpointAt(run: RunFolder, wanted?: number): Promise<{ step: number; policy: Policy }> {
  const status = await run.status();
  const limit = wanted ?? (status.state === 'finished' ? status.bestStep : undefined) ?? status.step;
  const step = (await run.checkpointSteps()).findLast((saved) => saved <= limit);
  if (step === undefined)
    throw new UserError('The run has no checkpoint yet. Look again once its warm start has ended.');
  return { step, policy: await loadPolicy(run.checkpoint(step)) };
}
