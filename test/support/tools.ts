import path from 'node:path';
import { cachePath } from '../../build/setup/system.js';
import { locate } from '../../electron/compiler/toolchain-search';

/** A program that `npm test` installs where it can. Where it is missing this says so, and the caller skips its test. */
export async function optionalProgram(program: string): Promise<string | undefined> {
  const found = await locate(program);
  if (!found)
    process.stderr.write(`\n*** SKIPPING the tests that need ${path.basename(program)}: it is not installed. ***\n\n`);
  return found;
}

export const findClang19 = () => optionalProgram('clang-19');
/** TensorBoard's `python` lies in the same folder. */
export const findTensorBoard = () => optionalProgram(cachePath('tensorboard/bin/tensorboard'));
