import { stat } from 'node:fs/promises';
// This is in the launcher's bundle, which the whole of zod would slow.
import * as z from 'zod/mini';
import { UserError } from '../../shared/errors';
import { PROBLEM_INFO, type ProblemName } from '../../shared/problems/registry';
import { ifPresent, readJson } from '../files';

const MAX_MEGABYTES = 4;
const MAX_DIMENSIONS = 512;

const section = z
  .record(z.string(), z.array(z.number()).check(z.minLength(1), z.maxLength(MAX_DIMENSIONS)))
  .check(z.refine((vectors) => Object.keys(vectors).length > 0, 'a section needs at least one vector'));
const vocabularySchema = z
  .object({ Opcodes: section, Types: section, Arguments: section })
  .check(
    z.refine(
      (sections) =>
        new Set(Object.values(sections).flatMap((vectors) => Object.values(vectors).map(({ length }) => length)))
          .size === 1,
      'all vectors must have one length',
    ),
  );

/** Checked here, since clang crashes on some faults in it. */
export async function readVocabulary(file: string | undefined, problem: ProblemName): Promise<string | undefined> {
  if (file === undefined) return undefined;
  if (!PROBLEM_INFO[problem].options.vocabulary)
    throw new UserError(`clang has no embeddings for ${problem}. Leave out the vocabulary.`);
  const found = await ifPresent(stat(file));
  if (!found) throw new UserError(`The vocabulary ${file} does not exist. Check its path.`);
  if (found.size > MAX_MEGABYTES * 2 ** 20)
    throw new UserError(
      `${file} is over the limit of ${MAX_MEGABYTES} MB for a vocabulary. Check that it is the right file.`,
    );
  return JSON.stringify(await readJson(file, vocabularySchema));
}
