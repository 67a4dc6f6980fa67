import { statSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import path from 'node:path';
import type { LauncherSetup } from '../../shared/policy-listing';
import { findNamedCompiler } from '../compiler/named-compiler';
import { findTool } from '../compiler/toolchain';
import { locate } from '../compiler/toolchain-search';
import { contentHash } from '../file-identity';
import { writeJson } from '../files';
import { inTurn } from '../in-turn';
import { distPath, homePath } from '../paths';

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
  const script = process.env.APPIMAGE ? await lastingCopy() : distPath('whittle.cjs');
  if (await locate('node')) return ['node', script];
  return process.versions.electron
    ? ['env', 'ELECTRON_RUN_AS_NODE=1', process.env.APPIMAGE ?? process.execPath, script]
    : [process.execPath, script];
}

/** An AppImage is mounted at a new path each time, and only while it runs, so a build gets a copy of the command line. */
function lastingCopy(): Promise<string> {
  const dist = homePath('launcher', 'dist');
  return inTurn('launcher copy', async () => {
    // A build may be running the copy, so files that are current are left alone.
    const isStale = (from: string, to: string): boolean =>
      statSync(from).isDirectory() ? from !== distPath('renderer') : contentHash(from) !== contentHash(to);
    await cp(distPath(), dist, { recursive: true, filter: isStale });
    await writeJson(homePath('launcher', 'package.json'), { type: 'module' });
    return path.join(dist, 'whittle.cjs');
  });
}
