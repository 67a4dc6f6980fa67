import path from 'node:path';
import { writeJson, writeWhole } from '../../files';
import type { Policy } from '../policy';
import { savePolicy } from '../policy-file';
import { VOCABULARY_FILE } from '../vocabulary';
import { decisionModel } from './decision-graph';
import { encodeModel } from './flatbuffer';
import { type ForeignModel, isForeign, MODEL_FILE, OUTPUT_SPEC_FILE } from './foreign-model';

/** Writes the folder that a clang built with TFLite loads. One of Whittle's policies has its own description beside the model. */
export async function writePolicyFolder(folder: string, policy: Policy | ForeignModel): Promise<void> {
  await writeWhole(
    path.join(folder, MODEL_FILE),
    isForeign(policy) ? policy.tflite : encodeModel(decisionModel(policy)),
  );
  await writeJson(path.join(folder, OUTPUT_SPEC_FILE), policy.outputSpec);
  if (policy.vocabulary) await writeWhole(path.join(folder, VOCABULARY_FILE), policy.vocabulary);
  if (!isForeign(policy)) await savePolicy(folder, policy);
}
