import path from 'node:path';
import * as z from 'zod';
import { CORPUS_LIMITS, countOf } from '../../shared/corpus';
import { UserError } from '../../shared/errors';
import { readJson } from '../files';
import { checkListFile } from './list-file';

export const DESCRIPTION_FILE = 'corpus_description.json';

const descriptionSchema = z.object({
  // Entries are checked one by one later, so that a bad one costs only itself.
  modules: z.custom<unknown[]>(Array.isArray, 'Expected an array of module names'),
  has_thinlto: z.boolean().default(false),
  global_command_override: z.array(z.string()).nullish(),
});
export type Description = z.infer<typeof descriptionSchema>;

/** The corpus folder for a path to it or to its description. */
export function corpusRoot(place: string): string {
  return path.resolve(path.basename(place) === DESCRIPTION_FILE ? path.dirname(place) : place);
}

export async function readDescription(root: string): Promise<Description> {
  const file = path.join(root, DESCRIPTION_FILE);
  await checkListFile(file, 'Choose a corpus folder, or make one with Import or `whittle corpus extract`.');
  const description = await readJson(file, descriptionSchema);
  if (description.modules.length === 0) throw new UserError(`${file} lists no modules. Extract the corpus again.`);
  if (description.modules.length > CORPUS_LIMITS.modules) {
    throw new UserError(
      `${file} lists more than the limit of ${countOf(CORPUS_LIMITS.modules, 'module')}. Split the corpus.`,
    );
  }
  if (description.global_command_override?.includes('<UNSPECIFIED>')) {
    throw new UserError(
      `global_command_override in ${file} has yet to be filled in. Replace "<UNSPECIFIED>" with the flags ` +
        'that compile each module, such as ["-c", "-Oz", "-fPIC"].',
    );
  }
  return description;
}

/** Why `name` cannot name a module, if it cannot. */
export function faultInName(name: string): string | undefined {
  if (name === '' || name.includes('\0')) return 'its name is not a file name';
  if (name.length > CORPUS_LIMITS.nameLength) return `its name is longer than ${CORPUS_LIMITS.nameLength} characters`;
  if (/^\/|(^|[/\\])\.\.([/\\]|$)/.test(name)) return 'its name leads outside the corpus';
  return undefined;
}
