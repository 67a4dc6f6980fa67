import { flagName, PROFILE_FLAGS } from '../../corpus/flags';

/** Flags that name a file for clang to read. */
const INPUT_FLAGS: ReadonlySet<string> = new Set([
  ...PROFILE_FLAGS, '-fthinlto-index', '-fprofile-list', '-mlink-bitcode-file', '-mlink-builtin-bitcode',
  '-fsanitize-ignorelist', '-fsanitize-system-ignorelist', '-fsanitize-coverage-allowlist', '-fsanitize-coverage-ignorelist',
  '-fxray-attr-list', '-fxray-always-instrument', '-fxray-never-instrument', '-fcodegen-data-use', '-codegen-data-use-path',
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
