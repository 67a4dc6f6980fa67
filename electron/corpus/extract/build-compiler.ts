// What a build's own compiler implies and its commands do not say: the target, the ABI's defaults and the system's headers.
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import type { Risk } from '../../../shared/consent';
import { UserError } from '../../../shared/errors';
import { shellWords } from '../../../shared/shell-words';
import { attempt } from '../../compiler/subprocess';
import { installedClangs, locate } from '../../compiler/toolchain-search';
import { withTempFolder } from '../../files';
import { flagName, valueOf } from '../flags';
import type { ExtractSettings } from './candidate';
import type { SourceCommand } from './recompile';

export const COMPILER =
  /^(?:(.+)-)?(clang\+\+|clang|g\+\+|gcc|c\+\+|cc|emcc|em\+\+)(?:-[\d.]+)?(?:-posix|-win32)?(?:\.exe)?$/;
/** The flags that can change a compiler's answer. With no slash in it, a machine's option names no file. */
const MACHINE = /^(-m(?!llvm)[\w=+.,-]+|-nostdinc(\+\+)?|-stdlib=[\w+]+|-ffreestanding)$/;
const SPECS = /^--?specs=/;
/** The defaults that GCC was configured with, each beside the flags by which a command chooses otherwise. */
const CONFIGURED: [RegExp, string[]][] = [
  [/^-m(arch|cpu)=/, ['-march', '-mcpu', '-mmcu']],
  [/^-m(abi|float-abi|fpu)=/, []],
  [/^-m(thumb|arm)$/, ['-mthumb', '-marm']],
];
/** A compiler's own headers, such as stddef.h, which suit no other. clang has its own. */
const OWN_HEADERS = /\/gcc(-cross)?\/[^/]+\/[^/]+\/include(-fixed)?$|\/clang\/[^/]+\/include$/;
const HAS_SHORT_ENUMS = 'enum e { a }; char check[sizeof(enum e) == 1 ? 1 : -1];';
const NAME_TARGET = 'Give its target and headers with --flag=--target=TRIPLE and --flag=--sysroot=DIR';

/** Flags for clang's driver. A command's own come between them, and so win. */
export interface Implied {
  before: string[];
  after: string[];
  warning?: string;
}

export interface BuildCompiler {
  /** What the user must agree to before it is asked. */
  risk?: Risk;
  ask(): Promise<Implied>;
}

const NOTHING: Implied = { before: [], after: [] };

/** Finds the compiler of each command of one build. Each is asked once for each language and machine. */
export class BuildCompilers {
  private readonly known = new Map<string, Promise<BuildCompiler>>();

  constructor(
    private readonly origin: string,
    private readonly settings: ExtractSettings,
  ) {}

  async of(program: string, { args, directory, source }: SourceCommand): Promise<BuildCompiler> {
    // Only clang takes a target, so such a command needs nothing more.
    if ([...args, ...this.settings.extraFlags].some((word) => /^(--target=|-target$)/.test(word)))
      return { ask: async () => NOTHING };
    const named = program.includes('/') ? path.resolve(directory, program) : program;
    const sysroot = valueOf(args, '--sysroot');
    const isC = /\.(c|m|i)$/.test(source) && !program.includes('++');
    const flags = [
      ...args.filter((word) => MACHINE.test(word)),
      ...args.filter((word) => SPECS.test(word)).map((word) => word.replace(/(?<==).*\/.*/, resolverIn(directory))),
      ...(sysroot ? [`--sysroot=${path.resolve(directory, sysroot)}`] : []),
      `-x${isC ? 'c' : 'c++'}`,
    ];
    const key = [named, ...flags].join('\0');
    if (!this.known.has(key)) this.known.set(key, this.find(named, flags));
    return this.known.get(key)!;
  }

  private async find(named: string, flags: string[]): Promise<BuildCompiler> {
    const file = await locate(named);
    if (!file) return { ask: async () => impliedByName(named) };
    const name = path.basename(file);
    const real = await realpath(file);
    const clangs = await Promise.all((await installedClangs()).map((clang) => realpath(clang)));
    if (clangs.includes(real) && !COMPILER.exec(name)?.[1]) return { ask: async () => NOTHING };

    const onPath = COMPILER.test(name) ? await locate(name) : undefined;
    // A specs file can name programs to run, so only those that came with the compiler go unasked.
    const readsSpecs = flags.some((word) => SPECS.test(word)) && flags.some((word) => word.includes('/'));
    const isInstalled = onPath !== undefined && (await realpath(onPath)) === real && !readsSpecs;
    const effect = 'has a compiler that Whittle must run to learn its target and its headers';
    let answer: Promise<Implied> | undefined;
    return {
      risk: isInstalled ? undefined : { origin: this.origin, effect, words: [file, ...(readsSpecs ? flags : [])] },
      ask: () => (answer ??= askCompiler(file, flags, this.settings.signal)),
    };
  }
}

function resolverIn(directory: string): (file: string) => string {
  return (file) => path.resolve(directory, file);
}

/** For a compiler that is not on this machine. */
function impliedByName(named: string): Implied {
  const [, prefix, kind] = COMPILER.exec(path.basename(named)) ?? [];
  if (!kind)
    throw new UserError(`its compiler ${named} is not on this machine, so its target is unknown. ${NAME_TARGET}`);
  const target = kind.startsWith('em') ? 'wasm32-unknown-emscripten' : prefix;
  if (!target && named.startsWith('clang')) return NOTHING;
  return {
    before: target ? [`--target=${target}`] : [],
    after: [],
    warning: `${named} is not on this machine, so the target is taken to be ${target ?? "this machine's"}, with clang's own headers and ABI. Install it, and extract again.`,
  };
}

function askCompiler(file: string, flags: string[], signal: AbortSignal): Promise<Implied> {
  return withTempFolder('compiler', async (cwd) => {
    const options = { cwd, signal, env: { LC_ALL: 'C' }, timeoutSeconds: 60 };
    const { stdout, stderr, failure } = await attempt(file, [...flags, '-E', '-dM', '-v', '/dev/null'], options);
    const target = /^Target: (\S+)/m.exec(stderr)?.[1];
    if (failure || !target)
      throw new UserError(`its compiler ${file} does not say what it compiles for. ${NAME_TARGET}`);
    const enums = await attempt(file, [...flags, '-fsyntax-only', '-'], { ...options, input: HAS_SHORT_ENUMS });
    return {
      before: [
        `--target=${target}`,
        // clang has another name for AArch64's usual ABI.
        ...configuredDefaults(stderr, flags).filter((word) => word !== '-mabi=lp64' || !target.startsWith('aarch64')),
        ...abiFlags(stdout),
        ...integerTypes(stdout),
        enums.failure ? '-fno-short-enums' : '-fshort-enums',
      ],
      after: headerFlags(stderr),
    };
  });
}

function configuredDefaults(verbose: string, flags: string[]): string[] {
  const given = flags.map(flagName);
  return shellWords(/^COLLECT_GCC_OPTIONS=(.*)/m.exec(verbose)?.[1] ?? '').filter((word) =>
    CONFIGURED.some(
      ([pattern, rivals]) => pattern.test(word) && ![flagName(word), ...rivals].some((name) => given.includes(name)),
    ),
  );
}

function abiFlags(macros: string): string[] {
  const valueOfMacro = (name: string): string | undefined => new RegExp(`^#define ${name} (.*)`, 'm').exec(macros)?.[1];
  const relocation = valueOfMacro('__PIE__') ? ['-fPIE'] : valueOfMacro('__PIC__') ? [] : ['-fno-pic'];
  return [
    valueOfMacro('__CHAR_UNSIGNED__') ? '-funsigned-char' : '-fsigned-char',
    ...(valueOfMacro('__WCHAR_TYPE__') === 'short unsigned int' ? ['-fshort-wchar'] : []),
    ...relocation,
  ];
}

/** On bare metal, stdint.h takes its types from the compiler. GCC's int32_t is often long, where clang's is int. */
function integerTypes(macros: string): string[] {
  if (/^#define (__clang__|__unix__|__APPLE__|_WIN32) /m.test(macros)) return [];
  const definitions = macros.matchAll(/^#define (__U?INT(?:_LEAST|_FAST)?\d+_(?:TYPE__|MAX__|C\(c\))) (.*)/gm);
  return Array.from(definitions, ([, name, value]) => `-D${name}=${value}`);
}

/** The compiler's search path in its order, with clang's own headers in the place of the compiler's. */
function headerFlags(verbose: string): string[] {
  const list = /^#include <\.\.\.> search starts here:\n([^]*?)^End of search list/m.exec(verbose)?.[1] ?? '';
  const folders = (list.match(/(?<=^ ).+/gm) ?? []).map((folder) => path.normalize(folder));
  const own = folders.findIndex((folder) => OWN_HEADERS.test(folder));
  return [
    '-nostdlibinc',
    ...folders.flatMap((folder, at) => {
      const framework = /^(.*) \(framework directory\)$/.exec(folder)?.[1];
      if (framework) return ['-iframework', framework];
      return OWN_HEADERS.test(folder) ? [] : [at < own ? '-isystem' : '-idirafter', folder];
    }),
  ];
}
