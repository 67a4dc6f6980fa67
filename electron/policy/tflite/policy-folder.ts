import path from 'node:path';
import { writeJson, writeWhole } from '../../files';
import type { Policy } from '../policy';
import { savePolicy } from '../policy-file';
import { VOCABULARY_FILE } from '../vocabulary';
import { decisionModel } from './decision-graph';
import { encodeModel } from './flatbuffer';

export const MODEL_FILE = 'model.tflite';

/** Writes the folder that a clang built with TFLite loads, with Whittle's own description beside the model. */
export async function writePolicyFolder(folder: string, policy: Policy): Promise<void> {
  await writeWhole(path.join(folder, MODEL_FILE), encodeModel(decisionModel(policy)));
  await writeJson(path.join(folder, 'output_spec.json'), policy.outputSpec);
  if (policy.vocabulary) await writeWhole(path.join(folder, VOCABULARY_FILE), policy.vocabulary);
  await savePolicy(folder, policy);
}
