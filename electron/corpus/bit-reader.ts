const MAGIC = 0xdec04342;
/** Apple targets put a header before the bitcode, with the bitcode's offset in it. */
export const WRAPPER_MAGIC = 0x0b17c0de;
const CHAR6 = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._';

export function isBitcodeMagic(word: number): boolean {
  return word === MAGIC || word === WRAPPER_MAGIC;
}

/** Reads LLVM's bitstream, beginning after its magic number. */
export class BitReader {
  private bit = 0;

  constructor(private readonly byteAt: (index: number) => number) {
    if (this.fixed(32) !== WRAPPER_MAGIC) return;
    this.skip(32);
    this.bit = (this.fixed(32) + 4) * 8;
  }

  fixed(width: number): number {
    let value = 0;
    for (let done = 0; done < width;) {
      const offset = this.bit % 8;
      const count = Math.min(8 - offset, width - done);
      value += ((this.byteAt((this.bit - offset) / 8) >> offset) & ((1 << count) - 1)) * 2 ** done;
      done += count;
      this.bit += count;
    }
    return value;
  }

  variable(width: number): number {
    const chunk = this.fixed(width);
    const more = 2 ** (width - 1);
    return chunk >= more ? chunk - more + this.variable(width) * more : chunk;
  }

  char6(): number {
    return CHAR6.charCodeAt(this.fixed(6));
  }

  skip(bits: number): void {
    this.bit += bits;
  }

  align(): void {
    this.bit = Math.ceil(this.bit / 32) * 32;
  }

  /** What follows the code that opens a block. */
  blockHeader(): { id: number; codeWidth: number; bits: number } {
    const [id, codeWidth] = [this.variable(8), this.variable(4)];
    this.align();
    return { id, codeWidth, bits: this.fixed(32) * 32 };
  }
}
