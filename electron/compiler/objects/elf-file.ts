export interface ElfSection {
  index: number;
  name: string;
  type: number;
  flags: number;
  offset: number;
  size: number;
  link: number;
  info: number;
  alignment: number;
  entrySize: number;
}

export interface ElfSymbol {
  name: string;
  isFunction: boolean;
  /** Whether it stands for its whole section. */
  isSection: boolean;
  binding: 'local' | 'global' | 'weak';
  section: number;
  value: number;
  size: number;
}

export interface ElfRelocation {
  offset: number;
  symbol: number;
  type: number;
  addend: number;
}

const SHT_SYMTAB = 2;
const SHT_RELA = 4;
const SHT_REL = 9;
const SHT_SYMTAB_SHNDX = 18;
const SHN_XINDEX = 0xffff;
const STT_FUNC = 2;
const STT_SECTION = 3;
const ET_REL = 1;
const BINDINGS = ['local', 'global', 'weak'] as const;

export function isElf(bytes: Buffer): boolean {
  return bytes.toString('latin1', 0, 4) === '\x7fELF';
}

/** The tables of a relocatable ELF file of either width and byte order. A read past the end throws a `RangeError`. */
export class ElfFile {
  readonly sections: ElfSection[];
  readonly symbols: ElfSymbol[];
  readonly isRelocatable: boolean;
  readonly wordBytes: number;
  /** By the index of the section that they apply to. */
  private readonly relocationTables: Map<number, ElfSection>;
  private readonly view: DataView;
  private readonly littleEndian: boolean;

  constructor(private readonly bytes: Buffer) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.wordBytes = bytes[4] === 2 ? 8 : 4;
    this.littleEndian = bytes[5] === 1;
    this.sections = this.readSections();
    this.symbols = this.readSymbols();
    this.isRelocatable = this.u16(16) === ET_REL;
    this.relocationTables = new Map(
      this.sections.filter(({ type }) => type === SHT_RELA || type === SHT_REL).map((table) => [table.info, table]),
    );
  }

  u32(at: number): number {
    return this.view.getUint32(at, this.littleEndian);
  }

  contents(section: ElfSection): Buffer {
    return this.bytes.subarray(section.offset, section.offset + section.size);
  }

  relocationsOf(target: ElfSection): ElfRelocation[] {
    const table = this.relocationTables.get(target.index);
    if (!table) return [];
    const word = this.wordBytes;
    return this.entries(table, (table.type === SHT_RELA ? 3 : 2) * word, (at) => {
      const offset = this.word(at);
      const symbol = word === 8 ? this.u32(at + (this.littleEndian ? 12 : 8)) : this.u32(at + 4) >>> 8;
      const type = word === 8 ? this.u32(at + (this.littleEndian ? 8 : 12)) : this.u32(at + 4) & 0xff;
      // The low half of an addend holds any that a compiler writes.
      const addendAt =
        table.type === SHT_RELA ? at + 2 * word + (this.littleEndian ? 0 : word - 4) : target.offset + offset;
      return { offset, symbol, type, addend: this.u32(addendAt) | 0 };
    });
  }

  entries<T>(
    table: Pick<ElfSection, 'offset' | 'size'>,
    entryBytes: number,
    read: (at: number, index: number) => T,
  ): T[] {
    if (table.offset + table.size > this.bytes.length) throw new RangeError('a table runs past the end of the file');
    return Array.from({ length: Math.floor(table.size / entryBytes) }, (_, index) =>
      read(table.offset + index * entryBytes, index),
    );
  }

  private readSections(): ElfSection[] {
    const word = this.wordBytes;
    const offset = this.word(24 + 2 * word);
    const entryBytes = 16 + 6 * word;
    // Past 65,279 sections, the count and the name table's index move into section 0.
    const count = this.u16(36 + 3 * word) || this.word(offset + 8 + 3 * word);
    const namesIndex =
      this.u16(38 + 3 * word) === SHN_XINDEX ? this.u32(offset + 8 + 4 * word) : this.u16(38 + 3 * word);
    const names = this.word(offset + namesIndex * entryBytes + 8 + 2 * word);
    return this.entries({ offset, size: count * entryBytes }, entryBytes, (at, index) => ({
      index,
      name: this.string(names + this.u32(at)),
      type: this.u32(at + 4),
      flags: this.word(at + 8),
      offset: this.word(at + 8 + 2 * word),
      size: this.word(at + 8 + 3 * word),
      link: this.u32(at + 8 + 4 * word),
      info: this.u32(at + 12 + 4 * word),
      alignment: Math.max(1, this.word(at + 16 + 4 * word)),
      entrySize: this.word(at + 16 + 5 * word),
    }));
  }

  private readSymbols(): ElfSymbol[] {
    const table = this.sections.find(({ type }) => type === SHT_SYMTAB);
    if (!table) return [];
    const names = this.sections[table.link].offset;
    const largeIndexes = this.sections.find(({ type }) => type === SHT_SYMTAB_SHNDX);
    const field =
      this.wordBytes === 8 ? { info: 4, section: 6, value: 8, size: 16 } : { info: 12, section: 14, value: 4, size: 8 };
    return this.entries(table, 8 + 2 * this.wordBytes, (at, index) => {
      const section = this.u16(at + field.section);
      const info = this.view.getUint8(at + field.info);
      return {
        name: this.string(names + this.u32(at)),
        isFunction: (info & 0xf) === STT_FUNC,
        isSection: (info & 0xf) === STT_SECTION,
        binding: BINDINGS[info >> 4] ?? 'weak',
        section: section === SHN_XINDEX && largeIndexes ? this.u32(largeIndexes.offset + 4 * index) : section,
        value: this.word(at + field.value),
        size: this.word(at + field.size),
      };
    });
  }

  private u16(at: number): number {
    return this.view.getUint16(at, this.littleEndian);
  }

  word(at: number): number {
    return this.wordBytes === 8 ? Number(this.view.getBigUint64(at, this.littleEndian)) : this.u32(at);
  }

  string(at: number): string {
    return this.bytes.toString('utf8', at, this.bytes.indexOf(0, at));
  }
}
