// Puts the sources of a sample in a folder, and says which of them to compile.
import { statSync } from 'node:fs';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import picomatch from 'picomatch';
import { ifPresent } from '../../files';
import { distPath } from '../../paths';
import catalogue from './catalogue.json' with { type: 'json' };
import { unpackDebian } from './debian';
import type { Project } from './suite';
import { fetchTarball, type Pin, unpackLibrary } from './tarball';

interface Library extends Pin {
  title: string;
  summary: string;
  sources: string[];
  ignore: string[];
  flags: string[];
  platformFlags: Partial<Record<NodeJS.Platform, string[]>>;
}

export type LibraryName = keyof typeof catalogue;

/** The samples that are modules alone, with no link. */
export const LIBRARIES: Record<LibraryName, Library> = catalogue;

export async function writeLibrary(name: LibraryName, directory: string, signal?: AbortSignal): Promise<void> {
  // clang cannot read inside a packaged app, so shipped sources are unpacked like fetched ones.
  const shipped = await ifPresent(readFile(distPath('samples', `${name}.tar.gz`)));
  await unpackLibrary(shipped ?? (await fetchTarball(LIBRARIES[name], signal)), LIBRARIES[name], directory);
}

export async function writeProject(project: Project, directory: string, signal?: AbortSignal): Promise<void> {
  const { debian, library, main, headers } = project;
  await (debian ? unpackDebian(debian, directory, signal) : writeLibrary(library!, directory, signal));
  if (main) await writeFile(path.join(directory, main), await readFile(distPath('samples', main)));
  for (const [header, macros] of Object.entries(headers))
    await writeFile(path.join(directory, header), macros.map((macro) => `#define ${macro}\n`).join(''));
}

/** The largest come first, so that the last compiles are short. */
export async function filesToCompile(
  { sources, ignore, main }: Pick<Project, 'sources' | 'ignore' | 'main'>,
  directory: string,
): Promise<string[]> {
  const isSource = picomatch(sources, { ignore });
  const bytesOf = (file: string): number => statSync(path.join(directory, file)).size;
  return (await readdir(directory, { recursive: true }))
    .filter((file) => file === main || isSource(file))
    .sort()
    .sort((a, b) => bytesOf(b) - bytesOf(a));
}
