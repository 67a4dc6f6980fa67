import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { PROBLEM_INFO, PROBLEMS } from '../../../shared/problems/registry';
import { ifPresent, readJson } from '../../files';
import { MAX_POLICY_MEGABYTES, outputSpecSchema } from '../policy-file';
import { VOCABULARY_FILE } from '../vocabulary';
import { readVocabulary } from '../vocabulary-file';
import { type ForeignModel, MODEL_FILE, OUTPUT_SPEC_FILE, splitSelector } from './foreign-model';
import { openForeignModel } from './foreign-runner';

/** It is loaded into LiteRT at once, so that one which cannot run is refused before any compile. */
export async function loadForeignModel(name: string): Promise<ForeignModel> {
  const { folder, selector } = splitSelector(name);
  const [file, specFile] = [MODEL_FILE, OUTPUT_SPEC_FILE].map((one) => path.join(folder, one));
  const stats = await stat(file);
  if (!stats.isFile() || stats.size > MAX_POLICY_MEGABYTES * 2 ** 20)
    throw new UserError(`${file} is no file of at most ${MAX_POLICY_MEGABYTES} MB. Check that it is the right one.`);
  const outputSpec = await ifPresent(readJson(specFile, outputSpecSchema));
  if (!outputSpec)
    throw new UserError(`${folder} has no ${OUTPUT_SPEC_FILE}, which says what its model decides. Copy it there too.`);
  const decision = outputSpec[0].logging_name;
  const problem = PROBLEMS.find((one) => PROBLEM_INFO[one].decisionName === decision);
  if (!problem) {
    const known = PROBLEMS.map((one) => PROBLEM_INFO[one].decisionName).join(', ');
    throw new UserError(`${specFile} begins with "${decision}", which Whittle does not decide. It knows ${known}.`);
  }
  const vocabularyFile = path.join(folder, VOCABULARY_FILE);
  const vocabulary = existsSync(vocabularyFile) ? await readVocabulary(vocabularyFile, problem) : undefined;
  const model = { problem, vocabulary, tflite: await readFile(file), outputSpec, selector, name: file };
  await openForeignModel(model);
  return model;
}
