import path from 'node:path';
import type { ProblemName } from '../../../shared/run-config';
import { writeJson, writeWhole } from '../../files';
import type { Policy } from '../policy';
import { savePolicy } from '../policy-file';
import { encodeModel } from './flatbuffer';
import { inliningModel } from './inlining-graph';
import type { Model } from './schema';

export const MODEL_FILE = 'model.tflite';

const MODELS: Record<ProblemName, (policy: Policy) => Model> = { inlining: inliningModel };

/** Writes the folder that a clang built with TFLite loads, with Whittle's own description beside the model. */
export async function writePolicyFolder(folder: string, policy: Policy): Promise<void> {
  await writeWhole(path.join(folder, MODEL_FILE), encodeModel(MODELS[policy.problem](policy)));
  await writeJson(path.join(folder, 'output_spec.json'), policy.outputSpec);
  await savePolicy(folder, policy);
}
