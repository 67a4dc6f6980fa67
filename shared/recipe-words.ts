import { shellQuote } from './shell-quote';

/** One command to paste into a shell, over several lines. */
export function command(...lines: string[][]): string {
  return lines.map(shellQuote).join(' \\\n  ');
}

export function cmakeList(words: readonly string[]): string {
  return words.map((word) => word.replaceAll(';', '\\;')).join(';');
}

/** make hands a variable to a shell, after expanding its own `$`. */
export function makeValue(words: readonly string[]): string {
  return shellQuote(words).replaceAll('$', '$$$$');
}

/** Stands for the program's file in a workload's words. Without it, the words are the program's arguments. */
export const PROGRAM_PLACEHOLDER = '{program}';
