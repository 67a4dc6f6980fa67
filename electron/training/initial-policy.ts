import { UserError } from '../../shared/errors';
import type { RunConfig } from '../../shared/run-config';
import { isPlanFolder, type Plan } from '../policy/plan/plan';
import { readPlan } from '../policy/plan/plan-folder';
import type { Policy } from '../policy/policy';
import { loadPolicy } from '../policy/policy-file';
import { RunFolder } from './folder/run-folder';
import { readBestPlan } from './search/search-files';

/** The policy that a run goes on from. Settings that it cannot meet are refused, not ignored. */
export async function loadInitialPolicy(folder: string, { problem, hiddenUnits }: RunConfig): Promise<Policy> {
  const policy = await loadPolicy(folder);
  if (policy.problem !== problem) {
    throw new UserError(
      `The initial policy is for ${policy.problem}, but the run's problem is ${problem}. Make them the same.`,
    );
  }
  const own = policy.network.sizes.slice(1, -1);
  if (hiddenUnits && hiddenUnits.join() !== own.join()) {
    throw new UserError(
      `hiddenUnits asks for [${hiddenUnits.join(', ')}], but the initial policy has [${own.join(', ')}] and keeps its network. ` +
        'Leave out the hidden units, or the initial policy.',
    );
  }
  return policy;
}

export async function loadInitialPlan(folder: string): Promise<Plan> {
  if (isPlanFolder(folder)) return readPlan(folder);
  const best = await readBestPlan(new RunFolder(folder));
  if (best) return best.plan;
  throw new UserError(`${folder} is not a plan. A search goes on only from another search's folder or its export.`);
}
