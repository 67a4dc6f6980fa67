// ccache knows an object by its command and its sources, so it must be told of the policy.
import { readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../shared/errors';
import { outputOf } from '../compiler/subprocess';
import { contentHash } from '../file-identity';
import { withCompileFlags, withQuietFlags } from './invocation';

const POLICY_PARAMETER = 'whittle-policy=';

/** Whether the launcher's compiler is ccache, by that name or by a link that is named after clang. */
export function isCcache(compiler: string): boolean {
  const folders = compiler.includes('/') ? ['.'] : (process.env.PATH ?? '').split(path.delimiter);
  for (const folder of folders) {
    const found = orNothing(() => realpathSync.native(path.resolve(folder, compiler)));
    if (found) return path.basename(found) === 'ccache';
  }
  return false;
}

/** The arguments with what makes ccache, on either side of the launcher, tell this `policyFile` from any other. */
export function knownToCcache(policyFile: string, compiler: string, args: string[]): string[] {
  // clang ignores every --param.
  if (isCcache(compiler)) return withQuietFlags(args, ['--param', POLICY_PARAMETER + contentHash(policyFile)]);

  const parent = orNothing(() => realpathSync.native(`/proc/${process.ppid}/exe`)) ?? '';
  if (path.basename(parent) !== 'ccache') return args;
  const seesLauncher = readFileSync(`/proc/${process.ppid}/cmdline`, 'utf8').includes('--policy');
  if (!seesLauncher && outputOf(parent, ['--get-config', 'prefix_command'])) {
    throw new UserError(
      'As its prefix command, the launcher is hidden from ccache, which would mix up objects with and without the policy. ' +
        'Unset CCACHE_PREFIX, and use "whittle cc --policy POLICY -- ccache clang".',
    );
  }
  // ccache preprocesses only to learn which files an object depends on.
  return args.includes('-E') ? withCompileFlags(args, ['-include', policyFile]) : args;
}

/** Whether ccache may keep the object. What an agent decides has no file to be known by. */
export function namesPolicy(args: readonly string[]): boolean {
  return args.some((word) => word.startsWith(POLICY_PARAMETER));
}

function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
