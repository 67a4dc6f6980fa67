import { flagName, PROFILE_FLAGS } from './flags';
import type { CorpusModule } from './module';

/** Flags that name a file for clang to read. The cache, a run's record of its inputs and remote workers all go by this list. */
const INPUT_FLAGS: ReadonlySet<string> = new Set([
  ...PROFILE_FLAGS,
  '-fthinlto-index',
  '-fprofile-list',
  '-mlink-bitcode-file',
  '-mlink-builtin-bitcode',
  '-fsanitize-ignorelist',
  '-fsanitize-system-ignorelist',
  '-fsanitize-coverage-allowlist',
  '-fsanitize-coverage-ignorelist',
  '-fxray-attr-list',
  '-fxray-always-instrument',
  '-fxray-never-instrument',
  '-fcodegen-data-use',
  '-codegen-data-use-path',
  '-fexperimental-sanitize-metadata-ignorelist',
  '-fembed-offload-object',
  '-fpass-plugin',
  '-load',
  '-cgscc-inline-replay',
  '-sample-profile-inline-replay',
  '-forceattrs-csv-path',
  '-use-ctx-profile',
  '-pgo-test-profile-file',
  '-ml-inliner-ir2vec-vocab-file',
  '-ir2vec-vocab-path',
  '-chr-function-list',
  '-chr-module-list',
  '-fs-profile-file',
  '-fs-remapping-file',
]);
const BLOCK_LIST = '-fbasic-block-sections=list=';

/** A command with each input file's name changed: to a hash for the wire, and to the worker's own copy after it. */
export function renameInputs(flags: readonly string[], rename: (file: string) => string): string[] {
  return flags.map((word, at) => {
    if (at > 0 && INPUT_FLAGS.has(flags[at - 1])) return rename(word);
    if (word.startsWith(BLOCK_LIST)) return BLOCK_LIST + rename(word.slice(BLOCK_LIST.length));
    const name = flagName(word);
    return name !== word && INPUT_FLAGS.has(name) ? `${name}=${rename(word.slice(name.length + 1))}` : word;
  });
}

export function inputsOf(flags: readonly string[]): string[] {
  const files: string[] = [];
  renameInputs(flags, (file) => {
    files.push(file);
    return file;
  });
  return files;
}

/** Every file that a compile of the module reads, its bitcode first. A ThinLTO index is among those that the flags name. */
export function filesReadFor({ bitcode, flags }: CorpusModule): string[] {
  return [bitcode, ...inputsOf(flags)];
}
