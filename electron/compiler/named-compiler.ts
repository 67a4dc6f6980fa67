import { realpath } from 'node:fs/promises';
import type { Risk } from '../../shared/consent';
import { requireConsent } from '../consent';
import { chosenCompiler, type Compiler, findCompiler } from './toolchain';
import { installedClangs, locate } from './toolchain-search';

/** `findCompiler` for a name that came from a config, a run or a policy, and so could be that of any program. */
export async function findNamedCompiler(name: string | undefined): Promise<Compiler> {
  requireConsent(await risksOfCompiler(name));
  return findCompiler(name);
}

/** None for a clang that is installed on this machine, or that the user chose as the default. */
export async function risksOfCompiler(name: string | undefined): Promise<Risk[]> {
  const file = name && (await locate(name));
  if (!file || file === (await chosenCompiler())) return [];
  const installed = await Promise.all((await installedClangs()).map((clang) => realpath(clang)));
  if (installed.includes(await realpath(file))) return [];
  return [{ origin: 'The compiler setting', effect: 'runs a program that is not an installed clang', words: [file] }];
}
