import { access, constants, readdir, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import envPaths from 'env-paths';

const CLANG_NAME = /^clang(-\d+)?$/;

/** Where set-up puts conda-forge's clang. */
export function condaPrefix(): string {
  return path.join(envPaths('whittle', { suffix: '' }).cache, 'llvm');
}

/** Homebrew keeps its LLVM off the PATH, and so does set-up. */
export function searchFolders(): string[] {
  const homebrew = ['/opt/homebrew/opt/llvm/bin', '/usr/local/opt/llvm/bin'];
  const onPath = (process.env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return [...onPath, ...homebrew, path.join(condaPrefix(), 'bin')];
}

export async function firstExecutable(files: readonly string[]): Promise<string | undefined> {
  for (const file of files) {
    if (await isExecutable(file)) return file;
  }
  return undefined;
}

/** A path, or a bare name that is looked up as a shell would. */
export function locate(program: string): Promise<string | undefined> {
  const isPath = program.includes(path.sep);
  return firstExecutable(
    isPath ? [path.resolve(program)] : searchFolders().map((folder) => path.join(folder, program)),
  );
}

/** Every clang on this machine, each once however many links lead to it. */
export async function installedClangs(): Promise<string[]> {
  const byTarget = new Map<string, string>();
  for (const folder of searchFolders()) {
    const names = await readdir(folder).catch(() => []);
    for (const file of names.filter((name) => CLANG_NAME.test(name)).map((name) => path.join(folder, name))) {
      if (!(await isExecutable(file))) continue;
      const target = await realpath(file);
      // ccache and distcc put links named clang on the PATH; they would hide or repeat the advisor's questions.
      if (path.basename(target).startsWith('clang') && !byTarget.has(target)) byTarget.set(target, file);
    }
  }
  return [...byTarget.values()];
}

async function isExecutable(file: string): Promise<boolean> {
  try {
    await access(file, constants.X_OK);
    return (await stat(file)).isFile();
  } catch {
    return false;
  }
}
