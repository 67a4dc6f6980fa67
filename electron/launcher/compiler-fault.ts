import { UserError } from '../../shared/errors';
import { attempt } from '../compiler/subprocess';
import { withCompileFlags } from './invocation';

const EMPTY_COMPILE = ['-fsyntax-only', '-x', 'c', '/dev/null'];

/** Throws when a compile failed because this compiler cannot take a policy at all, and not because of the user's code. */
export async function checkCompiler(compiler: string, advisorFlags: string[]): Promise<void> {
  const tryWith = (args: string[]): ReturnType<typeof attempt> => attempt(compiler, args, { timeoutSeconds: 30 });
  if (!(await tryWith(withCompileFlags(EMPTY_COMPILE, advisorFlags))).failure || (await tryWith(EMPTY_COMPILE)).failure)
    return;
  const [version] = (await tryWith(['--version'])).stdout.split('\n');
  const fault = /clang/i.test(version) ? "lacks LLVM's advisor channel" : 'is not clang';
  throw new UserError(
    `${compiler} (${version}) ${fault}, so it cannot use a policy. Build with the clang that "whittle doctor" shows.`,
  );
}
