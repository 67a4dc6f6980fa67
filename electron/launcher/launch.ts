import { readFileSync } from 'node:fs';
import { problems } from '../problems/problems';
import { compileWithPolicy } from './advised-compile';
import { type Exit, runCompiler } from './compiler-process';
import { readInvocation } from './invocation';

export interface LaunchRequest {
  /** A policy folder. */
  policy: string;
  neverWorse: boolean;
  compiler: string;
  args: string[];
}

const LTO_NOTICE = 'whittle: note: with -flto the linker inlines again and allocates the registers, without the policy, '
  + 'so the policy misses its mark. Build without LTO, or measure the linked program.';
const UNMEASURED_NOTICE = 'whittle: note: --never-worse cannot measure the output of this command, so it ran without the policy.';

/** Runs one command of a build. What only a failure or `--never-worse` needs is loaded then, to keep the usual compile quick. */
export async function launch({ policy: folder, neverWorse, compiler, args }: LaunchRequest): Promise<Exit> {
  const { mayDecide, lto, readsStdin, outputs } = readInvocation(args);
  if (!mayDecide) return runCompiler(compiler, args);

  const policy = await (await import('../policy/policy-file')).loadPolicy(folder);
  if (lto) console.error(LTO_NOTICE);
  if (neverWorse && !outputs) {
    console.error(UNMEASURED_NOTICE);
    return runCompiler(compiler, args);
  }

  const input = neverWorse && readsStdin ? readFileSync(0) : undefined;
  const exit = await compileWithPolicy(policy, compiler, args, input);
  if (exit.code && !exit.signal && !exit.connected) {
    await (await import('./compiler-fault')).checkCompiler(compiler, problems[policy.problem].advisorFlags('unused'));
  }
  if (exit.failure || !neverWorse || !outputs || exit.decisions === 0) return exit;

  const { keepSmaller } = await import('./never-worse');
  const plain = await keepSmaller(outputs, () => runCompiler(compiler, args, { input, quiet: true }));
  if (plain.failure && !plain.signal) console.error("whittle: note: the plain compile failed, so --never-worse kept the policy's output.");
  return plain.signal ? plain : exit;
}
