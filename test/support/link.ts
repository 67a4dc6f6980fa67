import path from 'node:path';
import type { LinkOptions } from '../../electron/compiler/objects/link-model';
import { run } from '../../electron/compiler/subprocess';
import { findCompiler, findTool, type ToolName } from '../../electron/compiler/toolchain';
import { tempFolder } from './temp';

const compiler = await findCompiler();
const tool = async (name: ToolName, args: string[]) => run(await findTool(compiler, name), args);

export async function llvmSizes(files: string[]): Promise<number[]> {
  return (await tool('llvm-size', files)).match(/^\s*\d+/gm)!.map(Number);
}

export function lldFlags({ gcSections, icf }: LinkOptions): string[] {
  return [gcSections ? '--gc-sections' : '--no-gc-sections', icf ? '--icf=all' : '--icf=none'];
}

/** The text of the executable that lld makes of these objects and no library, as docs/metrics.md does it. */
export async function textAfterLld(objects: string[], link: LinkOptions = { gcSections: true, icf: true }): Promise<number> {
  const symbols = await tool('llvm-nm', ['--extern-only', '--defined-only', '--no-weak', '--format=just-symbols', ...objects]);
  const used = symbols.match(/^\S+$/gm)!.map((name) => `--undefined=${name}`);
  const executable = path.join(tempFolder(), 'linked');
  await tool('ld.lld', [...lldFlags(link), '--eh-frame-hdr', '--unresolved-symbols=ignore-all', '--entry=0', ...used, ...objects, '-o', executable]);
  return (await llvmSizes([executable]))[0];
}
