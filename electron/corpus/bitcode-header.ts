import { BitReader, isBitcodeMagic, WRAPPER_MAGIC } from './bit-reader';

const IDENTIFICATION_BLOCK = 13;
const ENTER_BLOCK = 1;

/** Enough of a file for `isBitcode` and `producerOf`. */
export const HEADER_BYTES = 128;

export function isBitcode(header: Buffer): boolean {
  return header.length >= 24 && isBitcodeMagic(header.readUInt32LE(0));
}

/** What wrote the bitcode, such as "LLVM22.1.8": the first record of its first block. */
export function producerOf(header: Buffer): string | undefined {
  const reader = new BitReader((index) => header[index] ?? 0);
  if (reader.fixed(2) !== 1) return undefined;
  const { id, codeWidth } = reader.blockHeader();
  if (id !== IDENTIFICATION_BLOCK || codeWidth > 32) return undefined;
  // LLVM defines the abbreviation [literal 1, array, char6], and uses it if each character is one of the 64.
  if (reader.fixed(codeWidth) !== 2 || reader.variable(5) !== 3) return undefined;
  reader.skip(9 + 4 + 4);
  const abbreviated = reader.fixed(codeWidth) === 4;
  if (!abbreviated) reader.variable(6);
  const length = Math.min(reader.variable(6), HEADER_BYTES);
  return String.fromCharCode(...Array.from({ length }, () => (abbreviated ? reader.char6() : reader.variable(6))));
}

/** Why a clang of `clangVersion` cannot read bitcode that starts with `header`, if it cannot. */
export function faultInBitcode(header: Buffer, clangVersion?: string): string | undefined {
  if (header.length === 0) return 'its bitcode file is empty';
  if (!isBitcode(header)) return 'its .bc file is not LLVM bitcode';
  const [, version, major] = /^LLVM((\d+)[\d.]*)/.exec(producerOf(header) ?? '') ?? [];
  if (clangVersion === undefined || !(Number(major) > Number.parseInt(clangVersion))) return undefined;
  return `its bitcode is from LLVM ${version}, newer than clang ${clangVersion}: use clang ${major}, or extract it again`;
}

/** How long the module says that it is. `read` gives up to 16 bytes from an offset. Each outer block starts with its length. */
export function declaredBytes(read: (at: number) => Buffer): number {
  const start = read(0);
  if (start.readUInt32LE(0) === WRAPPER_MAGIC) return start.readUInt32LE(8) + start.readUInt32LE(12);
  for (let end = 4; ;) {
    const block = read(end);
    if (block.length === 0 || (block[0] & 3) !== ENTER_BLOCK) return end;
    end += 8 + (block.length >= 8 ? 4 * block.readUInt32LE(4) : 0);
  }
}

/** The modules of a section in which a linker has joined them, with zeros between. */
export function splitModules(section: Buffer): Buffer[] {
  const modules: Buffer[] = [];
  for (let start = 0; start < section.length;) {
    const rest = section.subarray(start);
    if (!isBitcode(rest)) {
      start++;
      continue;
    }
    const length = Math.max(
      4,
      declaredBytes((at) => rest.subarray(at, at + 16)),
    );
    modules.push(rest.subarray(0, length));
    start += length;
  }
  return modules;
}
