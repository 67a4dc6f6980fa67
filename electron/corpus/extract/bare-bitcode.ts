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
];

/** A command for bitcode that came without one: the target, the level and the relocation model are read from the module. */
export async function commandFromBitcode(
  bitcode: string,
  { compiler, signal, extraFlags }: ExtractSettings,
): Promise<string[]> {
  const listing = `${bitcode}.ll`;
  try {
    const outcome = await attempt(await findTool(compiler, 'llvm-dis'), [bitcode, '-o', listing], {
      signal,
      timeoutSeconds: 600,
    });
    if (outcome.failure) throw new UserError(`its bitcode cannot be read: ${firstError(outcome)}`);
    return await cc1Flags(compiler.path, [...(await driverFlags(listing)), ...extraFlags]);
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
      const level = LEVEL_MARKS.find(([mark]) => words.includes(mark))?.[1] ?? '-O2';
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
