import { closeSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import { contentHash, hash } from '../file-identity';
import { BitReader } from './bit-reader';
import type { CorpusModule } from './module';

const MODULE_BLOCK = 8;
const SOURCE_FILENAME = 16;
const [END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, UNABBREVIATED] = [0, 1, 2, 3];
const [FIXED, VARIABLE, ARRAY, CHAR6] = [1, 2, 3, 4];
/** More than any record before the source's name holds, but for one of inline assembly. */
const MAX_OPERANDS = 1 << 22;
const page = Buffer.alloc(8192);

type Operand = (() => number) | 'array';

/**
 * Equal for modules that were compiled from one source, as in the configurations of a build or in its static and shared
 * library. Builds name a source by different paths, so only its folder and its file name count. Taking two sources for
 * one is harmless: they share a split.
 */
export function sourceOf({ bitcode }: CorpusModule): string {
  const name = path.posix.normalize(sourceFileName(bitcode)?.replaceAll('\\', '/') ?? '-');
  const tail = name
    .split('/')
    .filter((part) => part !== '..')
    .slice(-2)
    .join('/');
  return (['-', '.', '<stdin>'].includes(name) ? contentHash(bitcode) : hash(tail)).slice(0, 12);
}

/** The module's `source_filename`. Undefined when the bitcode is damaged, which its compile will report. */
export function sourceFileName(bitcode: string): string | undefined {
  const descriptor = openSync(bitcode, 'r');
  let [start, length] = [0, 0];
  try {
    return findSourceRecord(
      new BitReader((index) => {
        if (index >= start + length) [start, length] = [index, readSync(descriptor, page, 0, page.length, index)];
        if (length === 0 || index < start) throw new RangeError('The bitcode ends early.');
        return page[index - start];
      }),
    );
  } catch {
    return undefined;
  } finally {
    closeSync(descriptor);
  }
}

function findSourceRecord(reader: BitReader): string | undefined {
  const abbreviations: Operand[][] = [];
  for (let codeWidth = 2; ;) {
    const code = reader.fixed(codeWidth);
    if (code === END_BLOCK) return undefined;
    if (code === ENTER_BLOCK) {
      const block = reader.blockHeader();
      if (block.id === MODULE_BLOCK) codeWidth = block.codeWidth;
      else reader.skip(block.bits);
    } else if (code === DEFINE_ABBREVIATION) {
      abbreviations.push(repeat(reader.variable(5), () => readOperand(reader)));
    } else {
      const number = (): number => reader.variable(6);
      const [kind, ...values] = readRecord(
        reader,
        code === UNABBREVIATED ? [number, 'array', number] : abbreviations[code - 4],
      );
      if (kind === SOURCE_FILENAME) return Buffer.from(values).toString();
    }
  }
}

function readOperand(reader: BitReader): Operand {
  if (reader.fixed(1)) {
    const literal = reader.variable(8);
    return () => literal;
  }
  const encoding = reader.fixed(3);
  if (encoding === ARRAY) return 'array';
  if (encoding === CHAR6) return () => reader.char6();
  if (encoding !== FIXED && encoding !== VARIABLE) throw new RangeError('A module has no blob before its source.');
  const width = reader.variable(5);
  return () => (encoding === FIXED ? reader.fixed(width) : reader.variable(width));
}

/** An array comes last, followed by the encoding of its elements. */
function readRecord(reader: BitReader, operands: Operand[]): number[] {
  const values: number[] = [];
  for (const [at, operand] of operands.entries()) {
    if (operand === 'array') return values.concat(repeat(reader.variable(6), operands[at + 1] as () => number));
    values.push(operand());
  }
  return values;
}

function repeat<T>(count: number, read: () => T): T[] {
  if (count > MAX_OPERANDS) throw new RangeError('A record is too long.');
  const values: T[] = [];
  while (values.length < count) values.push(read());
  return values;
}
