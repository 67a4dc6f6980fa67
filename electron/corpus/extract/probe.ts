import { readFile, symlink } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { channelFlags, DEFAULT_PROBLEM } from '../../../shared/problems/registry';
import { attempt } from '../../compiler/subprocess';
import { ifPresent, withTempFolder } from '../../files';
import { firstError } from '../driver';
import type { CorpusModule } from '../module';
import type { ExtractSettings } from './candidate';

/** Whether the inliner asks anything about a module. Throws a `UserError` if clang cannot take the module. */
export function hasDecisions(module: CorpusModule, { compiler, signal }: ExtractSettings): Promise<boolean> {
  return withTempFolder('probe', async (scratch) => {
    const channel = path.join(scratch, 'channel');
    // An endless supply of "no" needs no host, and leaves the least to optimize.
    await symlink('/dev/zero', `${channel}.in`);
    const outcome = await attempt(
      compiler.path,
      [
        ...module.flags.map((word) => (word === '-emit-obj' ? '-emit-llvm-bc' : word)),
        ...channelFlags(DEFAULT_PROBLEM, channel),
        '-x',
        'ir',
        module.bitcode,
        '-o',
        '/dev/null',
      ],
      { signal, timeoutSeconds: 600, cwd: scratch },
    );
    if (outcome.failure) throw new UserError(`clang cannot compile its bitcode: ${firstError(outcome)}`);
    return (await ifPresent(readFile(`${channel}.out`)))?.includes('{"observation":') ?? false;
  });
}
