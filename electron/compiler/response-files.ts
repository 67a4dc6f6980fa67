import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';

const WORD = /(?:\\[^]|"(?:\\[^]|[^"\\])*"?|'(?:\\[^]|[^'\\])*'?|[^\s\\"'])+/g;
const QUOTED = /\\([^])|"((?:\\[^]|[^"\\])*)"?|'((?:\\[^]|[^'\\])*)'?/g;

/** Splits as clang does, which is not as a shell does: a backslash escapes within single quotes too. */
export function splitResponseFile(text: string): string[] {
  const unquote = (_: string, escaped?: string, double?: string, single?: string): string =>
    escaped ?? (double ?? single ?? '').replace(/\\([^])/g, '$1');
  return (text.match(WORD) ?? []).map((word) => word.replace(QUOTED, unquote));
}

/** As clang, lld and GNU ld all read it. */
export function formatResponseFile(words: readonly string[]): string {
  return words.map((word) => `"${word.replace(/["\\]/g, '\\$&')}"\n`).join('');
}

/**
 * The arguments with each `@file` replaced by its words. They are only read: the compiler gets the originals.
 * A pipe is left as it is, since reading it would leave nothing for the compiler.
 */
export function expandResponseFiles(
  args: readonly string[],
  directory = '.',
  parents: readonly string[] = [],
): string[] {
  return args.flatMap((arg) => {
    const text =
      arg.startsWith('@') && !parents.includes(arg)
        ? regularFileText(path.resolve(directory, arg.slice(1)))
        : undefined;
    // NULs mean UTF-16, which clang reads and the launcher does not.
    if (text === undefined || text.includes('\0')) return [arg];
    return expandResponseFiles(splitResponseFile(text), directory, [...parents, arg]);
  });
}

function regularFileText(file: string): string | undefined {
  try {
    return statSync(file).isFile() ? new TextDecoder().decode(readFileSync(file)) : undefined;
  } catch {
    return undefined;
  }
}
