import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { shellWords } from '../../../shared/shell-words';
import { foldersUpFrom } from './names';

const LINKED_FILE = /\.(o|obj|bc|a|lo)$/;

export function linkedFiles(words: string[]): string[] {
  return words.filter((word, at) => LINKED_FILE.test(word) && !word.startsWith('-') && words[at - 1] !== '-o');
}

/** The objects and archives that a linker's parameter or response file names, and the folder that the link ran in. */
export function readLinkerParameters(file: string, text: string): { base: string; files: string[] } {
  if (text.includes('\0'))
    throw new UserError(`${file} is not UTF-8 text. Choose a linker parameter file or a folder.`);
  const folders = [...foldersUpFrom(path.dirname(file)), process.cwd()];
  const folderOf = (name: string): string | undefined =>
    folders.find((folder) => existsSync(path.resolve(folder, name)));

  // Bazel writes an argument a line and quotes nothing, so a line with spaces may be one path.
  const words = text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .flatMap((line) => (line.includes(' ') && folderOf(line) ? line : shellWords(line)));
  const names = linkedFiles(words);
  if (names.length === 0)
    throw new UserError(`${file} names no object files. Choose a linker parameter file or a folder.`);
  const known = names.find((name) => !path.isAbsolute(name) && folderOf(name));
  const base = (known && folderOf(known)) ?? folders[0];
  return { base, files: [...new Set(names.map((name) => path.resolve(base, name)))] };
}
