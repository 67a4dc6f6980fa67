// LLVM's own instrumentation, as this clang's driver spells it, and what is in a profile.
import { existsSync } from 'node:fs';
import { UserError } from '../../../shared/errors';
import { attempt, run } from '../../compiler/subprocess';
import { type Compiler, findTool } from '../../compiler/toolchain';
import { firstError, jobsPrinted, planJobs } from '../driver';

/** A profile that names none of its busiest functions here is of other code. */
const BUSIEST = 20;

/** The `-cc1` flags that a flag of the driver stands for. */
async function profileFlagsOf(compiler: Compiler, flag: string): Promise<string[]> {
  const { jobs, errors } = await planJobs(compiler.path, [flag, '-c', '-x', 'c', '/dev/null']);
  if (errors.length > 0) throw new UserError(`clang refuses ${flag}: ${errors.join('; ')}`);
  return jobs[0].filter((word) => word.startsWith('-fprofile-instrument'));
}

export function flagsToUse(compiler: Compiler, profdata: string): Promise<string[]> {
  return profileFlagsOf(compiler, `-fprofile-use=${profdata}`);
}

/** What makes a program write a profile. */
export async function instrumentation(
  compiler: Compiler,
  triple: string,
): Promise<{ compile: string[]; link: string[] }> {
  const args = ['-###', `--target=${triple}`, '-fprofile-generate', '-x', 'c', '/dev/null'];
  const link = jobsPrinted((await attempt(compiler.path, args)).stderr).at(-1) ?? [];
  const runtime = link.find((word) => word.includes('clang_rt.profile'));
  if (!runtime || !existsSync(runtime))
    throw new UserError(
      `${compiler.path} lacks its profile runtime for ${triple}. Install it: on Debian, ` +
        `"apt-get install libclang-rt-${parseInt(compiler.version)}-dev"; from conda-forge, "compiler-rt". Or give a profile with --profdata.`,
    );
  return { compile: await profileFlagsOf(compiler, '-fprofile-generate'), link: ['-u__llvm_profile_runtime', runtime] };
}

export async function mergeProfiles(compiler: Compiler, folder: string, out: string): Promise<void> {
  await run(await findTool(compiler, 'llvm-profdata'), ['merge', '-o', out, folder]);
}

/** Its busiest functions. The name of a static one begins with its source, as in `src/main.c;parse`. */
export async function busiestIn(compiler: Compiler, profdata: string): Promise<string[]> {
  if (!existsSync(profdata))
    throw new UserError(`${profdata} does not exist. Name a file made by "llvm-profdata merge".`);
  const shown = await attempt(await findTool(compiler, 'llvm-profdata'), ['show', `--topn=${BUSIEST}`, profdata]);
  if (shown.failure)
    throw new UserError(
      `${profdata} is no profile of an instrumented program that clang ${compiler.version} can read: ${firstError(shown)}. ` +
        'Make it with this release\'s "llvm-profdata merge", or give a workload in its place.',
    );
  if (!/^Instrumentation level: IR/m.test(shown.stdout))
    throw new UserError(
      `${profdata} is from -fprofile-instr-generate, so only a compile from source can read it. ` +
        'Record the build again with -fprofile-instr-use, and leave out --profdata.',
    );
  return Array.from(shown.stdout.matchAll(/^ +(.+), max count = [1-9]\d*$/gm), ([, name]) => name);
}

/** The functions whose counts clang threw away, since their code has changed. */
export function staleIn(stderr: string): string[] {
  return Array.from(stderr.matchAll(/\(hash mismatch\) (\S+) .* up to [1-9]\d* count/g), ([, name]) => name);
}
