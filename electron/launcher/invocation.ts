import path from 'node:path';
import { expandResponseFiles } from '../compiler/response-files';
import { inUsualWords, isClMode } from './cl-options';

/** What a compiler command will do, read from its arguments: asking the driver would cost a third of the time allowed. */
export interface Invocation {
  /** False when it certainly asks a policy nothing: a link, preprocessing, assembly, `-O0`. */
  mayDecide: boolean;
  /** The last inlining will happen in the linker, which does not ask the policy. */
  lto: boolean;
  /** `-` is stdin. */
  sources: string[];
  links: boolean;
  /** The objects, or the linked program, that it writes. Undefined when they have no text size, or it cannot be run twice. */
  outputs: string[] | undefined;
  /** The extensions of the files beside each object that describe its code. */
  companions: string[];
  /** Whether it may describe the optimized code anywhere else: in diagnostics, in a linker's map, or in files that are named in other ways. */
  reportsOnCode: boolean;
  listsDependencies: boolean;
  /** Whether the command line itself goes into the object. */
  recordsCommand: boolean;
}

const SOURCE =
  /\.(c|i|cc|cp|cpp|cxx|c\+\+|C|CC|CPP|CXX|C\+\+|ii|cppm|ccm|cxxm|c\+\+m|pcm|m|mi|mm|mii|M|cu|hip|cl|ll|bc)$/;
const LANGUAGE_WITHOUT_CODE = /^assembler|header/;
const LEVEL = /^(?:-O|--optimize=?)(\d*|s|z|g|fast)$/;

const STOP_BEFORE_CODE = new Set([
  '-E',
  '--preprocess',
  '-M',
  '-MM',
  '--dependencies',
  '--user-dependencies',
  '-fsyntax-only',
  '--precompile',
  '--analyze',
  '-emit-ast',
  '-###',
  '--version',
  '--help',
  '-dumpversion',
  '-dumpmachine',
]);

/** Options whose value is the next argument, and so is neither a source nor an option of the driver. */
const TAKES_VALUE = new RegExp(
  `^(${[
    '-[oxDUILFBTeluz]',
    '-M[FTQJ]',
    '-X[\\w-]+',
    '-mllvm',
    '-arch',
    '-target',
    '-framework',
    '-rpath',
    '-install_name',
    '-i(nclude|nclude-pch|macros|system|quote|dirafter|sysroot|prefix|withprefix|withprefixbefore|framework|vfsoverlay)',
    '--(output|language|include|sysroot|param|config)',
    '--?serialize-diagnostics',
    '-dependency-file',
    '-main-file-name',
  ].join('|')})$`,
);

/** By the option that asks for each. Dependency files and coverage notes are made before any decision. */
const COMPANIONS = { '-gsplit-dwarf': '.dwo', '-fstack-usage': '.su', '-fsave-optimization-record': '.opt.yaml' };
/** Matches within an option, so that it also finds what `-Xclang` and `-mllvm` hand on. */
const REPORT = new RegExp(
  [
    '-Rpass',
    '-Reverything',
    '-pass-remarks',
    '-Wframe-larger-than',
    'optimization-record',
    '-opt-record',
    'split-dwarf',
    'stack-usage',
    '-save-temps',
    '-save-stats',
    '-ftime-trace',
    '-dumpdir',
    '-print-(after|before|changed)',
    '^--config',
  ].join('|'),
);
const DEPENDENCIES = /^(-MM?D$|--write-(user-)?dependencies|-Wp,-MM?D|(-Xclang)?-dependency-file)/;
const RECORDING = /^-[fg]record-(command-line|gcc-switches)|-fembed-bitcode|^-gcodeview/;
const DESCRIPTOR = /\/dev\/(fd\/|stdin)|\/proc\/self\/fd\//;

export function readInvocation(args: readonly string[], compiler = 'clang'): Invocation {
  const given = expandResponseFiles(args);
  const isCl = isClMode(compiler, given);
  const words = isCl ? inUsualWords(given) : given;
  const { options, inputs, sources } = sortArguments(words);
  const has = (...names: string[]): boolean => options.some((option) => names.includes(option));
  const last = (pattern: RegExp): string | undefined =>
    options.findLast((option) => pattern.test(option))?.match(pattern)?.[1];

  // Such a file may hold the sources or the level. Offering the policy to a command that never asks does no harm.
  const hidesArguments = options.some((option) => /^(@|--config)/.test(option));
  const levels = [last(LEVEL), last(/^-Xclang=?-O(\w*)$/)];
  const optimizes = sources.length > 0 && levels.some((level = '0') => level !== '0');
  const lto = last(/^-f(lto|no-lto)(=|$)/) === 'lto' && last(/^-fthinlto-index=(.+)/) === undefined;

  const named = last(/^(?:--output=?|-o(?!bjc|bject$))(.+)/s);
  const links = !has('-c', '--compile');
  const defaults = links ? ['a.out'] : sources.map((source) => `${path.parse(source).name}.${isCl ? 'obj' : 'o'}`);
  const writesMachineCode = named !== '-' && !has('-S', '--assemble', '-emit-llvm') && (links || !lto);
  // A pipe cannot be read for a second compile, nor can an input that the first one has replaced.
  const repeatable =
    !options.some((option) => option.startsWith('@')) &&
    !words.some((word) => DESCRIPTOR.test(word)) &&
    !inputs.some((input) => input === named);
  const companions = Object.entries(COMPANIONS).filter(([option]) => has(option));
  return {
    mayDecide: (optimizes || hidesArguments) && !options.some((option) => STOP_BEFORE_CODE.has(option)),
    lto,
    sources,
    links,
    outputs: writesMachineCode && repeatable ? (named === undefined ? defaults : [named]) : undefined,
    companions: companions.map(([, extension]) => extension),
    reportsOnCode:
      links || options.some((option) => REPORT.test(option) && !companions.some(([known]) => known === option)),
    listsDependencies: options.some((option) => DEPENDENCIES.test(option)),
    recordsCommand: options.some((option) => RECORDING.test(option)),
  };
}

/** Each option comes back as one word, its separate value joined on. */
function sortArguments(words: string[]): { options: string[]; inputs: string[]; sources: string[] } {
  const options: string[] = [];
  const inputs: string[] = [];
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
    } else {
      inputs.push(word);
      if (language === 'none' ? SOURCE.test(word) : !LANGUAGE_WITHOUT_CODE.test(language)) sources.push(word);
    }
  }
  return { options, inputs, sources };
}

/** Adds flags for the compile jobs alone. A plain `-mllvm` would reach the assembler and some linkers too. */
export function withCompileFlags(args: readonly string[], flags: readonly string[]): string[] {
  if (args[0] === '-cc1') return [...args, ...flags];
  return withQuietFlags(
    args,
    flags.flatMap((flag) => ['-Xclang', flag]),
  );
}

/** Adds flags of the driver that a command may have no use for, which -Werror must not hold against it. */
export function withQuietFlags(args: readonly string[], flags: readonly string[]): string[] {
  const added = flags.length > 0 ? ['--start-no-unused-arguments', ...flags, '--end-no-unused-arguments'] : [];
  return args.toSpliced(args.includes('--') ? args.indexOf('--') : args.length, 0, ...added);
}
