// A linker cannot be asked what its arguments mean, so the options of lld and GNU ld that name files are listed here.

/** An option with its value, or an input, which has only a value. */
export interface LinkArgument {
  /** As it was written. The last word ends with the value. */
  words: string[];
  /** Without its dashes, and by its long name where it has a letter too. */
  option?: string;
  value?: string;
}

export const READS_SCRIPT: ReadonlySet<string> = new Set(['script', 'default-script', 'dT']);
export const READS_FILE: ReadonlySet<string> = new Set([
  'version-script',
  'dynamic-list',
  'export-dynamic-symbol-list',
  'retain-symbols-file',
  'just-symbols',
  'in-implib',
  'mri-script',
  'symbol-ordering-file',
  'call-graph-ordering-file',
  'section-ordering-file',
  'irpgo-profile',
  'lto-sample-profile',
  'lto-cs-profile-file',
  'plugin-opt=sample-profile',
  'plugin-opt=cs-profile-path',
]);
export const WRITES_FILE: ReadonlySet<string> = new Set([
  'output',
  'Map',
  'dependency-file',
  'out-implib',
  'reproduce',
  'why-extract',
  'print-archive-stats',
  'print-symbol-order',
  'thinlto-cache-dir',
  'lto-obj-path',
  'opt-remarks-filename',
  'plugin-opt=cache-dir',
  'plugin-opt=dwo_dir',
  'plugin-opt=obj-path',
  'plugin-opt=stats-file',
  'plugin-opt=opt-remarks-filename',
]);
/** Name a folder, or a path that only goes into the program. */
export const NAMES_PATH: ReadonlySet<string> = new Set([
  'library',
  'library-path',
  'sysroot',
  'rpath',
  'rpath-link',
  'dynamic-linker',
  'soname',
  'filter',
  'auxiliary',
  'audit',
  'depaudit',
]);
const TAKES_VALUE: ReadonlySet<string> = new Set([
  ...READS_SCRIPT,
  ...READS_FILE,
  ...WRITES_FILE,
  ...NAMES_PATH,
  'plugin',
  'plugin-opt',
  'mllvm',
  'load-pass-plugin',
  'error-handling-script',
  'entry',
  'init',
  'fini',
  'wrap',
  'defsym',
  'undefined',
  'require-defined',
  'export-dynamic-symbol',
  'trace-symbol',
  'keep-unique',
  'exclude-libs',
  'format',
  'oformat',
  'm',
  'z',
  'Ttext',
  'Tdata',
  'Tbss',
  'Ttext-segment',
  'Trodata-segment',
  'Tldata-segment',
]);
const LETTERS: Record<string, string | undefined> = {
  L: 'library-path',
  l: 'library',
  T: 'script',
  o: 'output',
  R: 'just-symbols',
  h: 'soname',
  I: 'dynamic-linker',
  e: 'entry',
  u: 'undefined',
  y: 'trace-symbol',
  b: 'format',
  F: 'filter',
  f: 'auxiliary',
  c: 'mri-script',
  r: 'relocatable',
  i: 'relocatable',
  M: 'print-map',
  t: 'trace',
};
/** Switches that only print, or leave files beside the output. */
const REPORTS = /^(print-.*|cref|trace|verbose|stats|time-trace.*|save-temps)$/;

export function parseLinkArguments(args: readonly string[]): LinkArgument[] {
  const parsed: LinkArgument[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at];
    const [, name, joined] = /^--?(plugin-opt=[a-z][\w-]*(?==)|[^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    const [, letter, rest] = /^-([LlTR]|o(?!magic|rphan|pt))(.+)$/s.exec(word) ?? [];
    if (name === undefined) parsed.push({ words: [word], value: word });
    else if (letter && !TAKES_VALUE.has(name)) parsed.push({ words: [word], option: LETTERS[letter], value: rest });
    else {
      const option = (name.length === 1 && LETTERS[name]) || name;
      const valueFollows = joined === undefined && TAKES_VALUE.has(option) && at + 1 < args.length;
      parsed.push(
        valueFollows
          ? { words: [word, args[++at]], option, value: args[at] }
          : { words: [word], option, value: joined },
      );
    }
  }
  return parsed;
}

export function withValue({ words, value = '' }: LinkArgument, replacement: string): string[] {
  const last = words[words.length - 1];
  return words.with(-1, last.slice(0, last.length - value.length) + replacement);
}

export function valuesOf(args: readonly LinkArgument[], name: string): string[] {
  return args.flatMap(({ option, value }) => (option === name && value !== undefined ? value : []));
}

/** Whether it says only what to write, and so has no say in the program. */
export function isOutput({ option = '' }: LinkArgument): boolean {
  return WRITES_FILE.has(option) || REPORTS.test(option);
}
