import { groups } from 'd3-array';
import type { ObjectSummary } from './summary';

/** x86-64, x86, AArch64 and Thumb, as an object's first two bytes. */
export const COFF_MACHINES = /^(6486|4c01|64aa|c401)/;
const X86 = 0x14c;
const [HEADER_BYTES, SECTION_BYTES, SYMBOL_BYTES] = [20, 40, 18];
const [HOLDS_CODE, IS_COMDAT] = [0x20, 0x1000];
const FUNCTION_TYPE = 0x20;
const STATIC_CLASS = 3;
/** The selection of a section that only `-ffunction-sections` made a comdat. */
const NO_DUPLICATES = 1;

interface CoffFunction {
  name: string;
  section: number;
  offset: number;
}

/** `text` is the code sections, as llvm-size has it. It counts COFF's constants and unwind tables as data. */
export function readCoff(bytes: Buffer): ObjectSummary {
  const { functions, selections } = readSymbols(bytes);
  const bySection = new Map(groups(functions, ({ section }) => section));
  const summary: ObjectSummary = { text: 0, functions: new Map(), own: [], shared: new Map() };
  for (let section = 1; section <= bytes.readUInt16LE(2); section++) {
    const at = HEADER_BYTES + (section - 1) * SECTION_BYTES;
    const [size, flags] = [bytes.readUInt32LE(at + 16), bytes.readUInt32LE(at + 36)];
    if (!(flags & HOLDS_CODE)) continue;
    summary.text += size;
    const held = (bySection.get(section) ?? []).sort((a, b) => b.offset - a.offset);
    const shared = (flags & IS_COMDAT) !== 0 && selections.get(section) !== NO_DUPLICATES && held.length > 0;
    // A symbol has no size, so a function runs up to the next.
    let [start, end] = [size, size];
    for (const { name, offset } of held) {
      if (offset < start) [start, end] = [offset, start];
      summary.functions.set(name, { bytes: end - start, unwindBytes: 0, shared });
    }
    if (shared) summary.shared.set(held[0].name, size);
    else summary.own.push({ name: '.text', bytes: size, alignment: 2 ** Math.max(0, ((flags >> 20) & 0xf) - 1) });
  }
  return summary;
}

function readSymbols(bytes: Buffer): { functions: CoffFunction[]; selections: Map<number, number> } {
  const table = bytes.readUInt32LE(8);
  const strings = table + bytes.readUInt32LE(12) * SYMBOL_BYTES;
  const nameAt = (at: number): string => {
    if (bytes.readUInt32LE(at) !== 0) return bytes.toString('utf8', at, at + 8).split('\0')[0];
    const start = strings + bytes.readUInt32LE(at + 4);
    return bytes.toString('utf8', start, bytes.indexOf(0, start));
  };
  const prefix = bytes.readUInt16LE(0) === X86 ? /^_/ : /^/;
  const functions: CoffFunction[] = [];
  const selections = new Map<number, number>();
  for (let at = table; at < strings; at += (1 + bytes.readUInt8(at + 17)) * SYMBOL_BYTES) {
    const section = bytes.readUInt16LE(at + 12);
    if (bytes.readUInt16LE(at + 14) === FUNCTION_TYPE)
      functions.push({ name: nameAt(at).replace(prefix, ''), section, offset: bytes.readUInt32LE(at + 8) });
    else if (bytes[at + 16] === STATIC_CLASS && bytes[at + 17] > 0)
      selections.set(section, bytes.readUInt8(at + SYMBOL_BYTES + 14));
  }
  return { functions, selections };
}
