import { realpath } from 'node:fs/promises';
import path from 'node:path';
import type { Risk } from '../../shared/consent';
import {
  type LinkArgument,
  NAMES_PATH,
  parseLinkArguments,
  READS_FILE,
  READS_SCRIPT,
  WRITES_FILE,
} from '../compiler/link-arguments';
import type { Link } from '../compiler/linker';
import { chosenCompiler } from '../compiler/toolchain';
import { installedClangs, searchFolders } from '../compiler/toolchain-search';
import { risksInCommands } from './risky-flags';

const RUNS = 'links with a program that is not an installed linker';
const LOADS = 'loads code into the linker, or has it run a program';
const WRITES = 'has the linker write or read other files';
const HIDES = "takes more of the linker's flags from a file";

const LINKER_NAME = /^(.+-)?ld(\.lld|\.bfd)?(-\d+)?$/;
const LOADING = [
  'plugin',
  'load-pass-plugin',
  'error-handling-script',
  'thinlto-distributor',
  'thinlto-remote-compiler',
];
const LEAVES_SCRATCH = /(^|=)\/|(^|[=/])\.\.(\/|$)/;

/** What these links could do beside making a program, each once. `origin` says whose they are. */
export async function risksInLinks(links: readonly Pick<Link, 'linker' | 'args'>[], origin: string): Promise<Risk[]> {
  if (links.length === 0) return [];
  const clangs = await realPaths([...(await installedClangs()), (await chosenCompiler()) ?? []].flat());
  const clangFolders = clangs.map((clang) => path.dirname(clang));
  const ltoPlugins = await realPaths(clangFolders.map((folder) => path.join(folder, '../lib/LLVMgold.so')));
  const risks = new Map<string, Risk>();
  const add = (effect: string | undefined, words: string[]): void =>
    void (effect && risks.set(words.join('\0'), { origin, effect, words }));
  for (const { linker, args } of links) {
    const name = path.basename(linker.path);
    const installed = LINKER_NAME.test(name)
      ? [...clangFolders, ...searchFolders()].map((folder) => path.join(folder, name))
      : [];
    if (!(await isAmong(linker.path, await realPaths(installed)))) add(RUNS, [linker.path]);
    for (const word of args.filter((arg) => arg.startsWith('@'))) add(HIDES, [word]);
    for (const argument of parseLinkArguments(args)) {
      if (argument.option !== 'plugin' || !(await isAmong(argument.value ?? '', ltoPlugins)))
        add(effectOf(argument, origin), argument.words);
    }
  }
  return [...risks.values()];
}

function effectOf({ option, value = '' }: LinkArgument, origin: string): string | undefined {
  if (option === undefined || NAMES_PATH.has(option) || READS_FILE.has(option) || READS_SCRIPT.has(option))
    return undefined;
  if (option === 'mllvm' || (option === 'plugin-opt' && value.startsWith('-')))
    return risksInCommands([['-mllvm', value]], origin)[0]?.effect;
  // GNU ld takes any beginning of a long option's name that no other shares.
  const isOneOf = (names: Iterable<string>): boolean =>
    [...names].some((name) => name === option || (option.length > 1 && name.startsWith(option) && !name.includes('=')));
  if (isOneOf(LOADING) || option === 'plugin-opt=load-pass-plugin') return LOADS;
  return isOneOf(WRITES_FILE) || LEAVES_SCRATCH.test(value) ? WRITES : undefined;
}

async function isAmong(file: string, realFiles: string[]): Promise<boolean> {
  return path.isAbsolute(file) && (await realPaths([file])).some((real) => realFiles.includes(real));
}

/** Of those that exist. */
async function realPaths(files: string[]): Promise<string[]> {
  return (await Promise.all(files.map((file) => realpath(file).catch(() => [])))).flat();
}
