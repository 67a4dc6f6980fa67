import type { LauncherSetup } from '../../shared/policy-listing';
import { findNamedCompiler } from '../compiler/named-compiler';
import { findTool } from '../compiler/toolchain';
import { locate } from '../compiler/toolchain-search';
import { distPath } from '../paths';

/** The programs that the recipes name, as they are called on this machine. */
export async function findLauncherSetup(preferredClang?: string): Promise<LauncherSetup> {
  const whittle = await whittleCommand();
  try {
    const compiler = await findNamedCompiler(preferredClang);
    return { whittle, clang: compiler.path, clangxx: await findTool(compiler, 'clang++') };
  } catch {
    // The recipes may be meant for another machine.
    return { whittle, clang: 'clang', clangxx: 'clang++' };
  }
}

async function whittleCommand(): Promise<string[]> {
  if (await locate('whittle')) return ['whittle'];
  const script = distPath('whittle.js');
  if (await locate('node')) return ['node', script];
  return process.versions.electron
    ? ['env', 'ELECTRON_RUN_AS_NODE=1', process.execPath, script]
    : [process.execPath, script];
}
