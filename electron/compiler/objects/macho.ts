import type { ObjectSummary } from './summary';

const LC_SEGMENT = 0x1;
const LC_SYMTAB = 0x2;
const LC_SEGMENT_64 = 0x19;
const S_CSTRING_LITERALS = 0x2;
/** The width of each literal, by section type. */
const LITERAL_BYTES: Record<number, number | undefined> = { 0x3: 4, 0x4: 8, 0xe: 16 };
const S_ATTR_PURE_INSTRUCTIONS = 0x80000000;
/** Masks out all of a symbol's type but "for debugging" and "where it is defined". */
const N_KIND = 0xee;
const N_SECT = 0xe;
const N_WEAK_DEF = 0x80;

interface Section {
  name: string;
  segment: string;
  address: number;
  size: number;
  offset: number;
  alignment: number;
  relocations: number[];
  flags: number;
  symbols: MachSymbol[];
}

interface MachSymbol {
  name: string;
  address: number;
  weak: boolean;
}

/** `text` is llvm-size's `__TEXT` column: every section of that segment. */
export function readMachO(bytes: Buffer): ObjectSummary {
  const { sections, symbols } = readTables(bytes);
  const summary: ObjectSummary = { text: 0, functions: new Map(), own: [], shared: new Map() };
  const unwindRecords = unwindRecordSizes(bytes, sections, symbols);
  let sharedUnwindBytes = 0;
  for (const section of sections.filter(({ segment }) => segment === '__TEXT')) {
    summary.text += section.size;
    let own = section.size;
    for (const literal of literalsOf(bytes, section)) {
      summary.shared.set(`${section.name} ${literal}`, literal.length);
      own -= literal.length;
    }
    for (const { names, address, size, weak } of atomsOf(section)) {
      const isCode = (section.flags & S_ATTR_PURE_INSTRUCTIONS) !== 0;
      const unwindBytes = isCode ? (unwindRecords.get(address) ?? 0) : 0;
      if (weak) {
        summary.shared.set(names[0], size + unwindBytes);
        own -= size;
        sharedUnwindBytes += unwindBytes;
      }
      if (!isCode) continue;
      for (const name of names)
        summary.functions.set(name.replace(/^_/, ''), { bytes: size, unwindBytes, shared: weak });
    }
    if (own > 0) summary.own.push({ name: section.name, bytes: own, alignment: section.alignment });
  }
  const frames = summary.own.find(({ name }) => name === '__eh_frame');
  if (frames) frames.bytes -= sharedUnwindBytes;
  return summary;
}

function readTables(bytes: Buffer): { sections: Section[]; symbols: MachSymbol[] } {
  const wordBytes = bytes[0] === 0xcf ? 8 : 4;
  const word = (at: number): number => (wordBytes === 8 ? Number(bytes.readBigUInt64LE(at)) : bytes.readUInt32LE(at));
  const label = (at: number): string => bytes.toString('latin1', at, at + 16).split('\0')[0];
  const table = (start: number, count: number, entryBytes: number): number[] => {
    if (start + count * entryBytes > bytes.length) throw new RangeError('a table runs past the end of the file');
    return Array.from({ length: count }, (_, index) => start + index * entryBytes);
  };

  const sections: Section[] = [];
  let symbolTable: number | undefined;
  for (
    let at = 24 + wordBytes, left = bytes.readUInt32LE(16);
    left > 0;
    left--, at += Math.max(8, bytes.readUInt32LE(at + 4))
  ) {
    const command = bytes.readUInt32LE(at);
    if (command === LC_SYMTAB) symbolTable = at;
    if (command !== LC_SEGMENT && command !== LC_SEGMENT_64) continue;
    for (const entry of table(
      at + 40 + 4 * wordBytes,
      bytes.readUInt32LE(at + 32 + 4 * wordBytes),
      56 + 3 * wordBytes,
    )) {
      const fields = table(entry + 32 + 2 * wordBytes, 5, 4).map((field) => bytes.readUInt32LE(field));
      const [offset, alignment, relocationsAt, relocations, flags] = fields;
      const name = label(entry);
      sections.push({
        name,
        segment: label(entry + 16),
        address: word(entry + 32),
        size: word(entry + 32 + wordBytes),
        offset,
        flags,
        alignment: 2 ** alignment,
        relocations: name === '__eh_frame' ? table(relocationsAt, relocations, 8) : [],
        symbols: [],
      });
    }
  }
  if (symbolTable === undefined) return { sections, symbols: [] };

  const names = bytes.readUInt32LE(symbolTable + 16);
  const symbols = table(bytes.readUInt32LE(symbolTable + 8), bytes.readUInt32LE(symbolTable + 12), 8 + wordBytes).map(
    (at) => {
      const start = names + bytes.readUInt32LE(at);
      const name = bytes.toString('utf8', start, bytes.indexOf(0, start));
      const symbol = { name, address: word(at + 8), weak: (bytes.readUInt16LE(at + 6) & N_WEAK_DEF) !== 0 };
      // The assembler marks the start of each section with an ltmp label, which names nothing.
      if ((bytes[at + 4] & N_KIND) === N_SECT && !/^ltmp\d+$/.test(name))
        sections[bytes[at + 5] - 1].symbols.push(symbol);
      return symbol;
    },
  );
  return { sections, symbols };
}

/** Mach-O symbols have no size: each owns the bytes up to the next, and the linker keeps or drops them together. */
function atomsOf(section: Section): { names: string[]; address: number; size: number; weak: boolean }[] {
  const atoms: ReturnType<typeof atomsOf> = [];
  for (const { name, address, weak } of section.symbols.toSorted((a, b) => a.address - b.address)) {
    const last = atoms.at(-1);
    if (last?.address === address) {
      last.names.push(name);
      continue;
    }
    if (last) last.size = address - last.address;
    atoms.push({ names: [name], address, size: section.address + section.size - address, weak });
  }
  return atoms;
}

/** The strings or numbers of a section whose equal entries the linker merges. */
function literalsOf(bytes: Buffer, { flags, offset, size }: Section): string[] {
  const width = LITERAL_BYTES[flags & 0xff];
  if (!width && (flags & 0xff) !== S_CSTRING_LITERALS) return [];
  const literal = width ? new RegExp(`[^]{${width}}`, 'g') : /[^\0]*\0|[^\0]+/g;
  return bytes.toString('latin1', offset, offset + size).match(literal) ?? [];
}

/** The size of each `__eh_frame` record, by the address of the code that it describes. */
function unwindRecordSizes(bytes: Buffer, sections: Section[], symbols: MachSymbol[]): Map<number, number> {
  const sizes = new Map<number, number>();
  const frames = sections.find(({ name }) => name === '__eh_frame');
  if (!frames) return sizes;
  // arm64 names the code in a pair of relocations, the function's being the later. x86-64 stores the distance to it.
  const named = new Map(frames.relocations.map((at) => [bytes.readUInt32LE(at), bytes.readUIntLE(at + 4, 3)]));
  for (let at = 0; at < frames.size;) {
    const size = 4 + bytes.readUInt32LE(frames.offset + at);
    if (size > 8 && bytes.readUInt32LE(frames.offset + at + 4) !== 0) {
      const symbol = symbols[named.get(at + 8) ?? -1] as MachSymbol | undefined;
      sizes.set(symbol?.address ?? frames.address + at + 8 + bytes.readInt32LE(frames.offset + at + 8), size);
    }
    at += size;
  }
  return sizes;
}
