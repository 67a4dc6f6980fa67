// Reads the little that Whittle needs from within a module's bitcode.
import { closeSync, openSync, readSync } from 'node:fs';
import { BitReader } from './bit-reader';

const [MODULE_BLOCK, STRING_TABLE_BLOCK] = [8, 23];
const [FUNCTION, SOURCE_FILENAME] = [8, 16];
/** External and internal. Other linkages are those of inline functions and templates, which any source may hold. */
const OWN_LINKAGES = [0, 3];
/** A field of a function's record, and one of its values. */
const [UNNAMED_ADDRESS, LOCAL] = [12, 2];
const [END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, UNABBREVIATED] = [0, 1, 2, 3];
const [FIXED, VARIABLE, ARRAY, CHAR6] = [1, 2, 3, 4];
/** More than any of a module's own records holds, but for one of inline assembly. */
const MAX_OPERANDS = 1 << 22;
/** A count of two operands, a literal, and a blob. */
const BLOB_ABBREVIATION_BITS = 5 + 9 + 4;
const page = Buffer.alloc(8192);

type Operand = (() => number) | 'array';

/** The module's `source_filename`. Undefined when the bitcode is damaged, which its compile will report. */
export function sourceFileName(bitcode: string): string | undefined {
  return reading(bitcode, (reader) => {
    for (const [kind, ...values] of moduleRecords(reader))
      if (kind === SOURCE_FILENAME) return Buffer.from(values).toString();
    return undefined;
  });
}

/** The names of the functions that the source itself defines. None when the bitcode is damaged. */
export function definedFunctions(bitcode: string): string[] {
  const names = reading(bitcode, (reader) => {
    const functions = [...moduleRecords(reader)].filter(
      ([kind, , , , , isDeclaration, linkage]) => kind === FUNCTION && !isDeclaration && OWN_LINKAGES.includes(linkage),
    );
    const table = stringTable(reader);
    return functions.map(([, offset, size]) => table.toString('utf8', offset, offset + size));
  });
  return names ?? [];
}

/** Whether the optimizer has been over the module. It marks functions `local_unnamed_addr`, which no front end does. */
export function isOptimized(bitcode: string): boolean {
  const marked = reading(bitcode, (reader) =>
    [...moduleRecords(reader)].some((record) => record[0] === FUNCTION && record[UNNAMED_ADDRESS] === LOCAL),
  );
  return marked ?? false;
}

function reading<T>(bitcode: string, read: (reader: BitReader) => T): T | undefined {
  const descriptor = openSync(bitcode, 'r');
  let [start, length] = [0, 0];
  try {
    return read(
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

/** The records of the module's own block, each with its kind first. The blocks within it are skipped. */
function* moduleRecords(reader: BitReader): Generator<number[]> {
  const abbreviations: Operand[][] = [];
  for (let codeWidth = 2; ;) {
    const code = reader.fixed(codeWidth);
    if (code === END_BLOCK) return reader.align();
    if (code === ENTER_BLOCK) {
      const block = reader.blockHeader();
      if (block.id === MODULE_BLOCK) codeWidth = block.codeWidth;
      else reader.skip(block.bits);
    } else if (code === DEFINE_ABBREVIATION) {
      abbreviations.push(repeat(reader.variable(5), () => readOperand(reader)));
    } else {
      const number = (): number => reader.variable(6);
      yield readRecord(reader, code === UNABBREVIATED ? [number, 'array', number] : abbreviations[code - 4]);
    }
  }
}

/** It follows the module, and holds one abbreviation and one record: a blob. */
function stringTable(reader: BitReader): Buffer {
  for (;;) {
    reader.skip(2);
    const { id, codeWidth, bits } = reader.blockHeader();
    if (id !== STRING_TABLE_BLOCK) {
      reader.skip(bits);
      continue;
    }
    reader.skip(codeWidth + BLOB_ABBREVIATION_BITS + codeWidth);
    const size = reader.variable(6);
    reader.align();
    if (8 * size > bits) throw new RangeError('The string table is longer than its block.');
    return Buffer.from(Uint8Array.from({ length: size }, () => reader.fixed(8)));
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
  if (encoding !== FIXED && encoding !== VARIABLE) throw new RangeError("A module's own records have no blob.");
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
