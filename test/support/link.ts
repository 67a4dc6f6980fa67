import path from 'node:path';
import type { LinkOptions } from '../../electron/compiler/objects/link-model';
import { run } from '../../electron/compiler/subprocess';
import { findCompiler, findTool, type ToolName } from '../../electron/compiler/toolchain';
import { tempFolder } from './temp';

const compiler = await findCompiler();
const tool = async (name: ToolName, args: string[]) => run(await findTool(compiler, name), args);

export const LINKS: LinkOptions[] = [false, true].flatMap((gcSections) =>
  [false, true].map((icf) => ({ gcSections, icf })),
);

export async function llvmSizes(files: string[]): Promise<number[]> {
  return (await tool('llvm-size', files)).match(/^\s*\d+/gm)!.map(Number);
}

export function lldFlags({ gcSections, icf }: LinkOptions): string[] {
  return [gcSections ? '--gc-sections' : '--no-gc-sections', icf ? '--icf=all' : '--icf=none'];
}

async function keepingStrongSymbols(objects: string[], link: LinkOptions): Promise<string[]> {
  const symbols = await tool('llvm-nm', [
    '--extern-only',
    '--defined-only',
    '--no-weak',
    '--format=just-symbols',
    ...objects,
  ]);
  return [
    ...lldFlags(link),
    '--unresolved-symbols=ignore-all',
    ...symbols.match(/^\S+$/gm)!.map((name) => `--undefined=${name}`),
  ];
}

/** The text of the executable that lld makes of these objects and no library. */
export async function textAfterLld(
  objects: string[],
  link: LinkOptions = { gcSections: true, icf: true },
): Promise<number> {
  const executable = path.join(tempFolder(), 'linked');
  await tool('ld.lld', [
    ...(await keepingStrongSymbols(objects, link)),
    '--eh-frame-hdr',
    '--entry=0',
    ...objects,
    '-o',
    executable,
  ]);
  return (await llvmSizes([executable]))[0];
}

/** The same as clang++ links it: with the start-up code, and the tables for linking the C++ library dynamically. */
export async function textWithLibraries(objects: string[], link: LinkOptions): Promise<number> {
  const executable = path.join(tempFolder(), 'linked');
  const linker = [
    `--ld-path=${await findTool(compiler, 'ld.lld')}`,
    ...(await keepingStrongSymbols(objects, link)).map((flag) => `-Wl,${flag}`),
  ];
  await run(compiler.path, ['--driver-mode=g++', ...linker, ...objects, '-o', executable]);
  return (await llvmSizes([executable]))[0];
}
