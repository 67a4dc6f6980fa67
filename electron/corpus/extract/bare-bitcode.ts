import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { UserError } from '../../../shared/errors';
import { attempt } from '../../compiler/subprocess';
import { findTool } from '../../compiler/toolchain';
import { cc1Flags, firstError } from '../driver';
import type { ExtractSettings } from './candidate';

/** The attribute that each level leaves on functions. `minsize` comes with `optsize`, so it is tried first. */
const LEVEL_MARKS = [
  ['optnone', '-O0'],
  ['minsize', '-Oz'],
  ['optsize', '-Os'],
  // Without optnone, it is what -O0 leaves on every function.
  ['noinline', '-O0'],
];
const ASSUMED_LEVEL = '-O2';
const LEVEL_UNKNOWN = `The bitcode does not tell its optimization level, so ${ASSUMED_LEVEL} is assumed. Name another with --flag=-O3.`;

/** A command for bitcode that came without one: the target, the level and the relocation model are read from the module. */
export async function commandFromBitcode(
  bitcode: string,
  { compiler, signal, extraFlags }: ExtractSettings,
  warn: (message: string) => void,
): Promise<string[]> {
  const listing = `${bitcode}.ll`;
  try {
    const outcome = await attempt(await findTool(compiler, 'llvm-dis'), [bitcode, '-o', listing], {
      signal,
      timeoutSeconds: 600,
    });
    if (outcome.failure) throw new UserError(`its bitcode cannot be read: ${firstError(outcome)}`);
    const flags = await driverFlags(listing);
    if (flags.includes(ASSUMED_LEVEL) && !extraFlags.some((word) => word.startsWith('-O'))) warn(LEVEL_UNKNOWN);
    return await cc1Flags(compiler.path, [...flags, ...extraFlags]);
  } finally {
    await rm(listing, { force: true });
  }
}

async function driverFlags(listing: string): Promise<string[]> {
  let triple: string | undefined;
  let relocation = '-fno-pic';
  const functionsByGroup = new Map<string, number>();
  const functionsByLevel = new Map<string, number>();
  // A listing gives the functions before the attribute groups that they refer to.
  for await (const line of createInterface({ input: createReadStream(listing) })) {
    if (line.startsWith('define ')) {
      const group = / (#\d+)/.exec(line)?.[1] ?? '';
      functionsByGroup.set(group, (functionsByGroup.get(group) ?? 0) + 1);
    } else if (line.startsWith('attributes #')) {
      const words = line.split(' ');
      const level = LEVEL_MARKS.find(([mark]) => words.includes(mark))?.[1] ?? ASSUMED_LEVEL;
      const functions = functionsByGroup.get(words[1]);
      if (functions) functionsByLevel.set(level, (functionsByLevel.get(level) ?? 0) + functions);
    } else if (line.startsWith('target triple')) {
      triple = line.split('"')[1];
    } else if (line.startsWith('!')) {
      if (line.includes('!"PIE Level"')) relocation = '-fPIE';
      else if (line.includes('!"PIC Level"') && relocation !== '-fPIE') relocation = '-fPIC';
    }
  }
  const [commonest] = [...functionsByLevel].sort((a, b) => b[1] - a[1]);
  return [...(triple ? [`--target=${triple}`] : []), commonest?.[0] ?? '-Oz', relocation];
}
