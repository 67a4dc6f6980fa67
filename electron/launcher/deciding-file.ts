import { existsSync } from 'node:fs';
import path from 'node:path';
import { PROFILE_FILE } from '../policy/choices';
import { PLAN_FILE } from '../policy/plan/plan';
import { folderOfPolicy } from '../policy/policy-name';
import {
  MODEL_FILE,
  namesForeignModel,
  OUTPUT_SPEC_FILE,
  POLICY_FILE,
  splitSelector,
} from '../policy/tflite/foreign-model';
import { VOCABULARY_FILE } from '../policy/vocabulary';

/** The files that change when a policy's decisions do, and on which an object therefore depends. */
export function decidingFiles(policy: string): string[] {
  const { folder } = splitSelector(folderOfPolicy(policy));
  const names = namesForeignModel(policy)
    ? [MODEL_FILE, OUTPUT_SPEC_FILE, VOCABULARY_FILE]
    : [PLAN_FILE, POLICY_FILE, PROFILE_FILE];
  return names.map((name) => path.resolve(folder, name)).filter(existsSync);
}
