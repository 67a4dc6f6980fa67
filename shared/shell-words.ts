import { UserError } from './errors';

const PIECE = /(\s+|\\\r?\n)|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\]+)|./gs;

/** Splits a command as a POSIX shell would, but expands nothing. */
export function shellWords(command: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  for (const [piece, space, single, double, escaped, plain] of command.matchAll(PIECE)) {
    if (space === undefined) {
      const text = single ?? double?.replace(/\\([\\"$`])/g, '$1') ?? escaped ?? plain;
      if (text === undefined) throw new UserError(`The command has an unmatched ${piece}`);
      word = (word ?? '') + text;
    } else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  return word === undefined ? words : [...words, word];
}
