import path from 'node:path';
import { expandResponseFiles } from './response-files';

/** What a compiler command will do, read from its arguments: asking the driver would cost a third of the time allowed. */
export interface Invocation {
  /** False when it certainly asks a policy nothing: a link, preprocessing, assembly, `-O0`. */
  mayDecide: boolean;
  /** The last inlining will happen in the linker, which does not ask the policy. */
  lto: boolean;
  readsStdin: boolean;
  /** The objects, or the linked program, that it writes. Undefined when it writes something that has no text size. */
  outputs: string[] | undefined;
}

const SOURCE = /\.(c|i|cc|cp|cpp|cxx|c\+\+|C|CC|CPP|CXX|C\+\+|ii|cppm|ccm|cxxm|c\+\+m|pcm|m|mi|mm|mii|M|cu|hip|cl|ll|bc)$/;
const LANGUAGE_WITHOUT_CODE = /^assembler|header/;
const LEVEL = /^(?:-O|--optimize=?)(\d*|s|z|g|fast)$/;

const STOP_BEFORE_CODE = new Set([
  '-E', '--preprocess', '-M', '-MM', '--dependencies', '--user-dependencies', '-fsyntax-only', '--precompile', '--analyze',
  '-emit-ast', '-###', '--version', '--help', '-dumpversion', '-dumpmachine',
]);

/** Options whose value is the next argument, and so is neither a source nor an option of the driver. */
const TAKES_VALUE = new RegExp(`^(${[
  '-[oxDUILFBTeluz]', '-M[FTQJ]', '-X[\\w-]+', '-mllvm', '-arch', '-target', '-framework', '-rpath', '-install_name',
  '-i(nclude|nclude-pch|macros|system|quote|dirafter|sysroot|prefix|withprefix|withprefixbefore|framework|vfsoverlay)',
  '--(output|language|include|sysroot|param|config)', '--?serialize-diagnostics', '-dependency-file', '-main-file-name',
].join('|')})$`);

export function readInvocation(args: readonly string[]): Invocation {
  const { options, sources } = sortArguments(expandResponseFiles(args));
  const has = (...names: string[]): boolean => options.some((option) => names.includes(option));
  const last = (pattern: RegExp): string | undefined => options.findLast((option) => pattern.test(option))?.match(pattern)?.[1];

  // Such a file may hold the sources or the level. Offering the policy to a command that never asks does no harm.
  const hidesArguments = options.some((option) => /^(@|--config)/.test(option));
  const optimizes = sources.length > 0 && (last(LEVEL) ?? '0') !== '0';
  const lto = last(/^-f(lto|no-lto)(=|$)/) === 'lto' && last(/^-fthinlto-index=(.+)/) === undefined;

  const named = last(/^(?:--output=?|-o(?!bjc|bject$))(.+)/s);
  const links = !has('-c', '--compile');
  const defaults = links ? ['a.out'] : sources.map((source) => `${path.parse(source).name}.o`);
  const writesMachineCode = named !== '-' && !has('-S', '--assemble', '-emit-llvm') && (links || !lto);
  // A pipe cannot be read for a second compile.
  const measurable = writesMachineCode && !hidesArguments && !sources.some((source) => source.startsWith('/dev/fd/'));
  return {
    mayDecide: (optimizes || hidesArguments) && !options.some((option) => STOP_BEFORE_CODE.has(option)),
    lto,
    readsStdin: sources.some((source) => source === '-' || source === '/dev/stdin'),
    outputs: measurable ? (named === undefined ? defaults : [named]) : undefined,
  };
}

/** Each option comes back as one word, its separate value joined on. */
function sortArguments(words: string[]): { options: string[]; sources: string[] } {
  const options: string[] = [];
  const sources: string[] = [];
  let language = 'none';
  let onlyInputs = false;
  for (let i = 0; i < words.length; i++) {
    const word = words[i];
    if (word === '--') {
      onlyInputs = true;
    } else if (!onlyInputs && /^[-@]./s.test(word)) {
      const option = TAKES_VALUE.test(word) ? word + (words[++i] ?? '') : word;
      language = /^(?:-x|--language=?)(.+)/.exec(option)?.[1] ?? language;
      options.push(option);
    } else if (language === 'none' ? SOURCE.test(word) : !LANGUAGE_WITHOUT_CODE.test(language)) {
      sources.push(word);
    }
  }
  return { options, sources };
}

/** Adds flags for the compile jobs alone. A plain `-mllvm` would reach the assembler and some linkers too. */
export function withAdvisorFlags(args: readonly string[], flags: readonly string[]): string[] {
  const added = args[0] === '-cc1' ? flags : flags.flatMap((flag) => ['-Xclang', flag]);
  return args.toSpliced(args.includes('--') ? args.indexOf('--') : args.length, 0, ...added);
}
