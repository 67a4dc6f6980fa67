import { readFileSync } from 'node:fs';
import { diffArrays } from 'diff';
import type { AssemblyRow } from '../../shared/inspection';

/** Listings further apart than this are shown as one change, since aligning them takes quadratic time. */
const MOST_EDITS = 4000;
const BEGIN = /-- Begin function (.+)/;
const END = '-- End function';
/** Directives that describe code without being any, and labels that only they refer to. */
const NOT_CODE = /^\s*\.(cfi_|weak|p2align|(loc|file|size|type|section|text|globl|hidden|functype)\b)|^\.?L(func_|tmp)/;
const COMMENT = /^\s*(#|\/\/|;|@)/;
/** A comment that ends a line. An Arm immediate also starts with #, but has no space after it. */
const TRAILING_COMMENT = /\s+(#+|\/\/|;|@) .*$/;
const SPILL_NOTE = /\d+-byte (Folded )?(Spill|Reload)/;
/** Local labels and constants are numbered in order, so that one new block would seem to change all that follow. */
const LOCAL_NUMBER = /\b(LBB|LJTI|LCPI|Ltmp)\d+(_\d+)?/g;

/** The code of each function in clang's verbose assembly, by its name in the IR. */
export function functionsIn(assembly: string): Map<string, string[]> {
  const functions = new Map<string, string[]>();
  let lines: string[] | undefined;
  for (const line of assembly.split('\n')) {
    const name = BEGIN.exec(line)?.[1];
    if (name !== undefined) functions.set(name, (lines = []));
    else if (line.includes(END)) lines = undefined;
    else if (line.trim() !== '' && !NOT_CODE.test(line) && !COMMENT.test(line)) lines?.push(tidied(line));
  }
  return functions;
}

function tidied(line: string): string {
  const code = line
    .replace(TRAILING_COMMENT, '')
    .replace(/^\t(\S+)\t/, (_, mnemonic: string) => `  ${mnemonic.padEnd(7)} `);
  const note = SPILL_NOTE.exec(line)?.[0];
  return code.replaceAll('\t', '  ') + (note ? `  # ${note}` : '');
}

function comparable(lines: string[]): string[] {
  return lines.map((line) => line.replace(LOCAL_NUMBER, '$1'));
}

/** Equal lines face each other, and so do removed ones and those added in their place. */
export function sideBySide(before: string[], after: string[]): AssemblyRow[] {
  const parts = diffArrays(comparable(before), comparable(after), { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, added: false, count: before.length },
    { removed: false, added: true, count: after.length },
  ];
  const rows: AssemblyRow[] = [];
  let [left, right, unpaired] = [0, 0, 0];
  for (const { added, removed, count } of parts) {
    for (let i = 0; i < count; i++) {
      if (removed) rows.push({ before: before[left++], changed: true });
      else if (!added) unpaired = rows.push({ before: before[left++], after: after[right++], changed: false });
      else if (unpaired < rows.length) rows[unpaired++].after = after[right++];
      else unpaired = rows.push({ after: after[right++], changed: true });
    }
  }
  return rows;
}

interface AssemblyFiles {
  before: string;
  after: string;
  /** In the order in which they deserve a place among the `most`. */
  symbols: string[];
  most: number;
}

/** The functions whose code differs between two assembly files. The first `most` of them come side by side. */
export function compareAssembly({ symbols, most, ...files }: AssemblyFiles): Map<string, AssemblyRow[] | undefined> {
  const [before, after] = [files.before, files.after].map((file) => functionsIn(readFileSync(file, 'utf8')));
  const differing = new Map<string, AssemblyRow[] | undefined>();
  for (const symbol of symbols) {
    const [was, is] = [before.get(symbol) ?? [], after.get(symbol) ?? []];
    if (comparable(was).join('\n') === comparable(is).join('\n')) continue;
    differing.set(symbol, differing.size < most ? sideBySide(was, is) : undefined);
  }
  return differing;
}

export const compareAssemblyTask = { name: 'compareAssembly', run: compareAssembly };
