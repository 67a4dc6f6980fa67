import path from 'node:path';
import { condaPrefix, firstExecutable, locate } from '../../electron/compiler/toolchain-search';

/** A program that set-up installs where it can. Where it is missing this says so, and the caller skips its test. */
export async function optionalProgram(name: string): Promise<string | undefined> {
  const program = (await locate(name)) ?? (await firstExecutable([path.join(condaPrefix(), '..', name, 'bin', name)]));
  if (!program) process.stderr.write(`\n*** SKIPPING the tests that need ${name}: it is not installed. ***\n\n`);
  return program;
}

export const findClang19 = () => optionalProgram('clang-19');
/** TensorBoard's `python` lies in the same folder. */
export const findTensorBoard = () => optionalProgram('tensorboard');
