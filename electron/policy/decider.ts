import type { Agent } from './agent/agent';
import type { Policy } from './policy';
import { loadPolicy } from './policy-file';
import { type ForeignModel, namesForeignModel } from './tflite/foreign-model';

/** Whatever can answer clang's questions on any module. */
export type Decider = Policy | ForeignModel | Agent;

/** One of Whittle's own policies, or another tool's. */
export async function loadModel(name: string): Promise<Policy | ForeignModel> {
  return namesForeignModel(name) ? (await import('./tflite/foreign-folder')).loadForeignModel(name) : loadPolicy(name);
}
