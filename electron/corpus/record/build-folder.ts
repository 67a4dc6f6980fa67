import { existsSync } from 'node:fs';
import path from 'node:path';
import { foldersUpFrom } from '../extract/names';

/** Where CMake, Meson and autoconf try the compiler out, and what they call their trials. */
const PROBE =
  /\/CMakeFiles\/(CMakeTmp|CMakeScratch|[\d.]+[^/]*\/CompilerId\w+)\/|\/_CMakeLTOTest-|\/cmTC_[0-9a-f]+\b|\/meson-private\/|\/conftest\d*(\.\w+)?$/;

export function isProbe(file: string): boolean {
  return PROBE.test(file);
}

/** The top of the build that runs a command in `directory`. Make, and CMake with it, run commands in the folders below. */
export function buildFolderOf(directory: string): string {
  const holds = (folder: string, ...names: string[]): boolean =>
    names.some((name) => existsSync(path.join(folder, name)));
  const folders = foldersUpFrom(directory);
  return (
    folders.find((folder) => holds(folder, 'CMakeCache.txt', 'meson-private')) ??
    folders.find((folder) => !holds(path.dirname(folder), 'Makefile', 'makefile', 'GNUmakefile')) ??
    directory
  );
}

/** What a corpus calls a file: its path from the build folder, less any way up. */
export function nameOf(file: string, buildFolder: string): string {
  return path
    .relative(buildFolder, file)
    .split(/[/\\]/)
    .filter((part) => part !== '..')
    .join('/');
}

export function isWithin(folder: string, file: string): boolean {
  return `${file}/`.startsWith(path.join(folder, '/'));
}
