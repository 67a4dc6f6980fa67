import { existsSync } from 'node:fs';
import path from 'node:path';
import { PLAN_FILE } from '../policy/plan/plan';
import { folderOfPolicy } from '../policy/policy-name';

/** The file that changes when a policy's decisions do, and on which an object therefore depends. */
export function decidingFile(policy: string): string | undefined {
  const folder = folderOfPolicy(policy);
  return [PLAN_FILE, 'policy.json', 'model.tflite'].map((name) => path.resolve(folder, name)).find(existsSync);
}
