import path from 'node:path';

/** The deepest folder that holds `start` and all of `files`. Module names are relative to it. */
export function commonFolder(start: string, files: readonly string[]): string {
  let folder = start;
  for (const file of files) {
    while (!file.startsWith(path.join(folder, path.sep))) folder = path.dirname(folder);
  }
  return folder;
}

/** Gives each name once: a repeat of `a.o` becomes `a~2.o`. Letter case is ignored, as macOS ignores it in file names. */
export function uniqueNamer(): (name: string) => string {
  const counts = new Map<string, number>();
  return function unique(name): string {
    const count = (counts.get(name.toLowerCase()) ?? 0) + 1;
    counts.set(name.toLowerCase(), count);
    return count === 1 ? name : unique(name.replace(/(\.o|\.obj)?$/, `~${count}$1`));
  };
}

/** `folder`, then each folder above it. */
export function foldersUpFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}
