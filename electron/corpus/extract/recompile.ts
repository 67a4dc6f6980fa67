import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { attempt } from '../../compiler/subprocess';
import { firstError, planJobs } from '../driver';
import { flagName, UNWANTED_FOR_SOURCE, valueOf, withoutFlags } from '../flags';
import { missingProfileWarning } from '../warnings';
import type { ExtractSettings, MadeModule } from './candidate';

const TIMEOUT_SECONDS = 600;
/** The driver acts on these itself, so they must go before it is asked. */
const DRIVER_OUTPUTS = /^(--?save-temps|-MJ|-gen-cdb-fragment-path|-fembed-bitcode|-fproc-stat-report|-o$)/;
export const MODULE_UNIT = /\.(cppm|ccm|cxxm|c\+\+m|ixx)$/i;
const PROFILE = /^(-f(?:profile-(?:instr-|sample-)?use|auto-profile|profile-remapping-file))(?:=(.*))?$/;
/** GCC only warns of some things that are errors in clang by default. */
const LAST_FLAGS = ['-c', '-Wno-everything', '-fno-lto', '-fintegrated-as'];

export interface SourceCommand {
  /** The driver's arguments, without the program. */
  args: string[];
  directory: string;
  source: string;
}

type Warn = (message: string) => void;

/**
 * Compiles a source as far as its unoptimized bitcode, which is what `-fembed-bitcode` would embed.
 * Nothing is optimized, no code is generated, and `bitcode` is the only file written.
 */
export async function recompile(
  command: SourceCommand,
  bitcode: string,
  settings: ExtractSettings,
  warn: Warn,
): Promise<MadeModule> {
  if (!existsSync(command.source))
    throw new UserError(`${command.source} is missing. If the build generates it, build first`);
  if (!existsSync(command.directory)) throw new UserError(`its build folder ${command.directory} is missing`);
  const job = await planJob(command, settings, warn);
  const flags = withHeadersAsText(
    withoutFlags(job.slice(0, -3), (word) => UNWANTED_FOR_SOURCE.has(flagName(word))),
    command,
  );

  const frontend = flags.map((word) => {
    if (word.startsWith('-fmodules-cache-path='))
      return `-fmodules-cache-path=${path.join(os.tmpdir(), 'whittle-module-cache')}`;
    return word === '-emit-obj' ? '-emit-llvm-bc' : word;
  });
  // Code generation depends on the order of use lists, so it is kept.
  const args = [...frontend, '-disable-llvm-passes', '-emit-llvm-uselists', '-o', bitcode, ...job.slice(-3)];
  const { compiler, signal } = settings;
  const outcome = await attempt(compiler.path, args, {
    cwd: command.directory,
    signal,
    timeoutSeconds: TIMEOUT_SECONDS,
  });
  if (outcome.failure) throw new UserError(`clang cannot compile it: ${firstError(outcome)}`);
  return { flags };
}

/** The `-cc1` job for the source. Flags that the driver refuses, as it does many of GCC's, are left out. */
async function planJob(command: SourceCommand, settings: ExtractSettings, warn: Warn): Promise<string[]> {
  const { compiler, signal, optLevel, extraFlags } = settings;
  if (command.args.some((word) => /^-flto(=|$)/.test(word))) {
    warn(
      'Built with LTO, which is left out here. Such a build inlines again while linking, where `whittle cc` has no say.',
    );
  }
  let args = withProfiles(asPlainUnit(command), command.directory, warn);
  const last = [...extraFlags, ...LAST_FLAGS, ...(optLevel ? [`-${optLevel}`] : [])];
  for (;;) {
    const { jobs, errors } = await planJobs(compiler.path, [...args, ...last], { cwd: command.directory, signal });
    if (errors.length === 0) {
      const objectJobs = jobs.filter((job) => job.includes('-emit-obj'));
      const job =
        objectJobs.find((words) => path.resolve(command.directory, words.at(-1)!) === command.source) ?? objectJobs[0];
      if (!job) throw new UserError('its command does not compile it to an object');
      return job;
    }
    const refused = args.filter((word) => errors.some((error) => isAbout(error, word)));
    if (refused.length === 0) throw new UserError(`clang refuses its command: ${errors[0]}`);
    for (const word of new Set(refused)) warn(`clang does not take ${word}, so it is left out.`);
    args = args.filter((word) => !refused.includes(word));
  }
}

/** Without outputs. A module's interface is compiled as plain C++, which gives the same code and no precompiled module. */
function asPlainUnit({ args, source }: SourceCommand): string[] {
  const language = MODULE_UNIT.test(source) ? ['-x', 'c++'] : [];
  const kept = withoutFlags(args, (word) => DRIVER_OUTPUTS.test(word)).filter(
    (word) => flagName(word) !== '-fmodule-output',
  );
  return [...language, ...kept.map((word) => word.replace(/^(-x)?c\+\+-module$/, '$1c++'))];
}

/** Whether an error of the driver is about `word`. Its hints name other flags, which are not at fault. */
function isAbout(error: string, word: string): boolean {
  // The value of another compiler's option, as in emcc's `-s STRICT=1`, looks like an input.
  if (error === `no such file or directory: '${word}'`) return true;
  if (!word.startsWith('-') || /target triple/.test(error)) return false;
  const [, value, option] = /^unsupported argument '(.*)' to option '(.*?)'/.exec(error) ?? [];
  if (option !== undefined) return word.startsWith(option) && word.includes(value);
  const quoted = /'(-[^']*)'/.exec(error)?.[1];
  return quoted === word || (quoted?.endsWith('=') === true && word.startsWith(quoted));
}

/** The command will run from another folder, so a profile's path is made absolute. */
function withProfiles(args: string[], directory: string, warn: Warn): string[] {
  return args.flatMap((word) => {
    const [, flag, given = '.'] = PROFILE.exec(word) ?? [];
    if (!flag) return word;
    const place = path.resolve(directory, given);
    const file =
      path.extname(place) === '' && /^-fprofile-(instr-)?use$/.test(flag)
        ? path.join(place, 'default.profdata')
        : place;
    if (existsSync(file)) return `${flag}=${file}`;
    warn(missingProfileWarning(file));
    return [];
  });
}

/** A precompiled header fits one compiler and one level only, so the header that it was made from is read in its place. */
function withHeadersAsText(flags: string[], { directory }: SourceCommand): string[] {
  const header = valueOf(flags, '-include-pch')?.replace(/\.[pg]ch$/, '');
  if (header === undefined || !existsSync(path.resolve(directory, header))) return flags;
  if (flags.includes(header)) return withoutFlags(flags, (word) => word === '-include-pch');
  return flags.toSpliced(flags.lastIndexOf('-include-pch'), 2, '-include', header);
}
