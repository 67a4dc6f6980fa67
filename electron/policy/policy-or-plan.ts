import { isPlanFolder, type Plan } from './plan/plan';
import { readPlan } from './plan/plan-folder';
import type { Policy } from './policy';
import { loadPolicy } from './policy-file';

/** Whatever `--policy` may name. */
export function loadPolicyOrPlan(folder: string): Promise<Policy | Plan> {
  return isPlanFolder(folder) ? readPlan(folder) : loadPolicy(folder);
}

export function isPlan(policy: object): policy is Plan {
  return 'programs' in policy;
}
