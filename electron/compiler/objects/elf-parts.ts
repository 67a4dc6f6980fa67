import type { ElfFile, ElfRelocation, ElfSection } from './elf-file';

export const SHF_WRITE = 0x1;
export const SHF_ALLOC = 0x2;
export const SHF_EXECINSTR = 0x4;
const SHF_MERGE = 0x10;
const SHF_STRINGS = 0x20;
const SHT_GROUP = 17;
const GRP_COMDAT = 1;

export function countsAsText({ flags }: ElfSection): boolean {
  return (flags & SHF_ALLOC) !== 0 && ((flags & SHF_EXECINSTR) !== 0 || (flags & SHF_WRITE) === 0);
}

/** The signature of each section's comdat group, by section index. */
export function comdatGroups(elf: ElfFile): Map<number, string> {
  const groups = new Map<number, string>();
  for (const section of elf.sections.filter(({ type }) => type === SHT_GROUP)) {
    const [flags, ...members] = elf.entries(section, 4, (at) => elf.u32(at));
    if (flags & GRP_COMDAT) for (const member of members) groups.set(member, elf.symbols[section.info].name);
  }
  return groups;
}

/** A string or a constant that is linked once per `key`. */
export interface Piece {
  key: string;
  start: number;
  bytes: number;
}

/** Nothing for a section that the linker does not take apart. */
export function mergeablePieces(elf: ElfFile, section: ElfSection): Piece[] {
  if (!(section.flags & SHF_MERGE) || section.entrySize === 0) return [];
  const contents = elf.contents(section).toString('latin1');
  const unit = Math.min(section.entrySize, contents.length);
  const terminator = '\0'.repeat(unit);
  const pieces: Piece[] = [];
  for (let start = 0, end = unit; start < contents.length; end += unit) {
    if (section.flags & SHF_STRINGS && end < contents.length && !contents.startsWith(terminator, end - unit)) continue;
    const bytes = Math.ceil((end - start) / section.alignment) * section.alignment;
    pieces.push({ key: `${section.name} ${contents.slice(start, end)}`, start, bytes });
    start = end;
  }
  return pieces;
}

export interface UnwindRecord {
  bytes: number;
  /** Where the code that it describes lies. */
  section: number;
  offset: number;
  /** The part that it has in common with other records. */
  common: Piece;
  /** To its function's exception table. */
  table?: ElfRelocation;
}

export function unwindRecords(elf: ElfFile): UnwindRecord[] {
  const frames = elf.sections.find(({ name }) => name === '.eh_frame');
  if (!frames) return [];
  const relocations = elf.relocationsOf(frames).sort((a, b) => a.offset - b.offset);
  const commons = new Map<number, Piece>();
  const records: UnwindRecord[] = [];
  for (let at = 0, next = 0; at + 8 <= frames.size;) {
    // A record starts with its length, the distance back to its common part, and the address of its code.
    const [bytes, distance] = [4 + elf.u32(frames.offset + at), elf.u32(frames.offset + at + 4)];
    const own: ElfRelocation[] = [];
    while (relocations[next]?.offset < at + bytes) own.push(relocations[next++]);
    const common = commons.get(at + 4 - distance);
    if (distance === 0) {
      commons.set(at, {
        key: `.eh_frame ${elf.contents(frames).toString('latin1', at, at + bytes)}`,
        start: at,
        bytes,
      });
    } else if (common && own.length > 0) {
      const { section, value } = elf.symbols[own[0].symbol];
      const table = own.find(({ symbol }) => elf.symbols[symbol].section !== section);
      records.push({ bytes, section, offset: value + own[0].addend, common, table });
    }
    at += bytes;
  }
  return records;
}
