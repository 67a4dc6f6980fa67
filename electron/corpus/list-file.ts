import { stat } from 'node:fs/promises';
import { CORPUS_LIMITS } from '../../shared/corpus';
import { UserError } from '../../shared/errors';

/** Refuses a list of modules or commands that is absent or past the limit, before it is read. */
export async function checkListFile(file: string, advice = 'Check the path.'): Promise<void> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats || stats.isDirectory()) throw new UserError(`There is no file ${file}. ${advice}`);
  if (stats.size > CORPUS_LIMITS.listBytes) {
    throw new UserError(`${file} is larger than the limit of ${CORPUS_LIMITS.listBytes / 2 ** 20} MiB. Split it.`);
  }
}
