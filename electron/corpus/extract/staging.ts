import { mkdir, mkdtemp, readdir, rename, rm, rmdir } from 'node:fs/promises';
import path from 'node:path';
import { messageOf, UserError } from '../../../shared/errors';
import { DESCRIPTION_FILE } from '../description';

const PREFIX = '.partial-';

/** Has `fill` make a corpus out of sight, then moves it into `out`. A failure or a cancel leaves `out` as it was. */
export async function staged<T>(out: string, fill: (folder: string) => Promise<T>): Promise<T> {
  const created = await mkdir(out, { recursive: true }).catch(refusal(out));
  // A killed process leaves a partial folder, which must not block the next try.
  if ((await readdir(out)).some((name) => !name.startsWith(PREFIX) && name !== '.DS_Store')) {
    throw new UserError(`${out} is not empty. Choose a new or empty folder, so that nothing is overwritten.`);
  }
  const folder = await mkdtemp(path.join(out, PREFIX)).catch(refusal(out));
  try {
    const result = await fill(folder);
    const names = (await readdir(folder)).filter((name) => name !== DESCRIPTION_FILE);
    for (const name of [...names, DESCRIPTION_FILE]) await rename(path.join(folder, name), path.join(out, name));
    return result;
  } finally {
    await rm(folder, { recursive: true, force: true });
    if (created && (await readdir(out)).length === 0) await rmdir(out);
  }
}

function refusal(out: string): (error: unknown) => never {
  return (error) => {
    throw new UserError(`Cannot write to ${out} (${messageOf(error)}). Choose another folder.`);
  };
}
