import { loadModel } from './decider';
import { isPlanFolder, type Plan } from './plan/plan';
import { readPlan } from './plan/plan-folder';
import type { Policy } from './policy';
import type { ForeignModel } from './tflite/foreign-model';

/** Whatever `--policy` may name. */
export function loadPolicyOrPlan(folder: string): Promise<Policy | ForeignModel | Plan> {
  return isPlanFolder(folder) ? readPlan(folder) : loadModel(folder);
}

export function isPlan(policy: object): policy is Plan {
  return 'programs' in policy;
}
