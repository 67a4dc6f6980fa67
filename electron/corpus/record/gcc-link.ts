// Firmware that clang compiles is often linked by a cross GCC, which knows the C library and its start-up files.
import path from 'node:path';
import { shellWords } from '../../../shared/shell-words';
import { expandResponseFiles } from '../../compiler/response-files';
import { attempt, type ProcessOptions } from '../../compiler/subprocess';
import { locate } from '../../compiler/toolchain-search';
import { contentHash } from '../../file-identity';

/** The linker's command, if this is a GCC that does nothing but link. `printed` is its answer to `-###`. */
export async function gccLink(
  program: string,
  args: readonly string[],
  printed: string,
  options: ProcessOptions,
): Promise<string[] | undefined> {
  if (!/^COLLECT_GCC=/m.test(printed) || jobsIn(printed).length !== 1) return undefined;
  const ask = (...words: string[]): ReturnType<typeof attempt> =>
    attempt(program, [...expandResponseFiles(args, options.cwd), ...words], options);
  // Given a response file, GCC would hand on one of its own, and remove it. Its plugin serves only its own kind of LTO.
  const [[tool, ...words] = []] = jobsIn((await ask('-fno-use-linker-plugin', '-###')).stderr);
  if (path.basename(tool ?? '') !== 'collect2' || words.some((word) => word.startsWith('-flto'))) return undefined;

  const chosen = words.findLast((word) => word.startsWith('-fuse-ld='))?.replace('-fuse-ld=', 'ld.') ?? 'ld';
  const named = (await ask(`-print-prog-name=${chosen}`)).stdout;
  const own = (await locate(named)) ?? named;
  // A cross GCC's linker is also on the PATH, where it needs no consent to run.
  const installed = await locate(`${/^Target: (\S+)/m.exec(printed)?.[1]}-${chosen}`);
  const linker = installed && contentHash(installed) === contentHash(own) ? installed : own;
  return [linker, ...words.filter((word) => !/^-f(use-ld=|no-lto$)/.test(word))];
}

function jobsIn(printed: string): string[][] {
  return (printed.match(/^ \S.*/gm) ?? []).map(shellWords);
}
