const MAGIC = 0xdec04342;
/** Apple targets put a header before the bitcode, with the bitcode's offset in it. */
const WRAPPER_MAGIC = 0x0b17c0de;
const IDENTIFICATION_BLOCK = 13;
const CHAR6 = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._';

/** Enough of a file for `isBitcode` and `producerOf`. */
export const HEADER_BYTES = 128;

export function isBitcode(header: Buffer): boolean {
  return header.length >= 24 && [MAGIC, WRAPPER_MAGIC].includes(header.readUInt32LE(0));
}

/** What wrote the bitcode, such as "LLVM22.1.8": the first record of its first block. */
export function producerOf(header: Buffer): string | undefined {
  const start = header.readUInt32LE(0) === WRAPPER_MAGIC ? header.readUInt32LE(8) : 0;
  let bit = (start + 4) * 8;
  const fixed = (width: number): number => {
    let value = 0;
    for (let i = 0; i < width; i++, bit++) value |= ((header[bit >>> 3] >> (bit & 7)) & 1) << i;
    return value;
  };
  const variable = (width: number): number => {
    const chunk = fixed(width);
    const more = 1 << (width - 1);
    return chunk & more ? chunk - more + variable(width) * more : chunk;
  };

  if (fixed(2) !== 1 || variable(8) !== IDENTIFICATION_BLOCK) return undefined;
  const idWidth = variable(4);
  if (idWidth > 32) return undefined;
  bit = (start + 12) * 8;
  // LLVM defines the abbreviation [literal 1, array, char6], and uses it if each character is one of the 64.
  if (fixed(idWidth) !== 2 || variable(5) !== 3) return undefined;
  bit += 9 + 4 + 4;
  const abbreviated = fixed(idWidth) === 4;
  if (!abbreviated) variable(6);
  const length = Math.min(variable(6), HEADER_BYTES);
  return Array.from({ length }, () => (abbreviated ? CHAR6[fixed(6)] : String.fromCharCode(variable(6)))).join('');
}

/** Why a clang of `clangVersion` cannot read bitcode that starts with `header`, if it cannot. */
export function faultInBitcode(header: Buffer, clangVersion?: string): string | undefined {
  if (header.length === 0) return 'its bitcode file is empty';
  if (!isBitcode(header)) return 'its .bc file is not LLVM bitcode';
  const [, version, major] = /^LLVM((\d+)[\d.]*)/.exec(producerOf(header) ?? '') ?? [];
  if (clangVersion === undefined || !(Number(major) > Number.parseInt(clangVersion))) return undefined;
  return `its bitcode is from LLVM ${version}, newer than clang ${clangVersion}: use clang ${major}, or extract it again`;
}
