import { createHash } from 'node:crypto';
import type { ElfFile, ElfRelocation, ElfSection } from './elf-file';
import {
  countsAsText,
  mergeablePieces,
  type Piece,
  SHF_ALLOC,
  SHF_EXECINSTR,
  SHF_WRITE,
  type UnwindRecord,
} from './elf-parts';
import type { LinkGraph, LinkSection } from './link-graph';

const SHF_LINK_ORDER = 0x80;
const SHF_GNU_RETAIN = 0x200000;
/** Notes, and the arrays of constructors and destructors. */
const RETAINED_TYPES = [7, 14, 15, 16];
/** A section that is named like a C identifier is reached through `__start_` symbols. */
const RETAINED_NAME = /^(\.(ctors|dtors|init_array)|\.(init|fini|jcr)$|\w+$)/;
const SHT_LLVM_ADDRSIG = 0x6fff4c03;
const OUTPUT = /^\.(text|rodata|gcc_except_table|ARM\.extab)(?=\.|$)/;
/** `.eh_frame_hdr` has an entry for each record. Its own header and the end of `.eh_frame` come once. */
const INDEX_ENTRY_BYTES = 8;
const INDEX: Piece = { key: '.eh_frame_hdr', start: 0, bytes: 16 };

/** A relocatable object as lld sees it. `groups` gives each section's comdat group. */
export function linkGraphOf(
  elf: ElfFile,
  groups: ReadonlyMap<number, string>,
  records: readonly UnwindRecord[],
): LinkGraph {
  return new GraphReader(elf, groups).read(records);
}

class GraphReader {
  private readonly graph: LinkGraph = { sections: [], symbols: [] };
  /** Where each of the file's sections and external symbols is in the graph. */
  private readonly places = new Map<number, number>();
  private readonly externals = new Map<number, number>();
  private readonly pieces = new Map<number, Piece[]>();
  private readonly pieceSymbols = new Map<string, number>();

  constructor(
    private readonly elf: ElfFile,
    private readonly groups: ReadonlyMap<number, string>,
  ) {}

  read(records: readonly UnwindRecord[]): LinkGraph {
    const { elf } = this;
    const loaded = elf.sections.filter(({ flags, name }) => flags & SHF_ALLOC && name !== '.eh_frame');
    for (const section of loaded) if (!(section.flags & SHF_LINK_ORDER)) this.addSection(section);
    const significant = significantSymbols(elf);
    elf.symbols.forEach(({ name, section, value, binding }, index) => {
      if (binding === 'local') return;
      const symbol = {
        name,
        section: this.places.get(section) ?? -1,
        offset: value,
        weak: binding === 'weak',
        significant: significant.has(index),
      };
      this.externals.set(index, this.graph.symbols.push(symbol) - 1);
    });
    for (const section of loaded) this.addUses(section);
    for (const index of significant) {
      const section = elf.symbols[index]?.section;
      const part = this.partOf(section);
      if (part && !(elf.sections[section].flags & SHF_EXECINSTR)) part.digest = undefined;
    }
    for (const record of records) this.addRecord(record);
    return this.graph;
  }

  private partOf(section: number): LinkSection | undefined {
    return this.graph.sections[this.places.get(section) ?? -1];
  }

  private addSection(section: ElfSection): void {
    const { index, name, type, flags, size, alignment } = section;
    const group = this.groups.get(index);
    const pieces = group === undefined && countsAsText(section) ? mergeablePieces(this.elf, section) : [];
    if (pieces.length > 0) {
      this.pieces.set(index, pieces);
      for (const piece of pieces) this.usePiece(piece);
      return;
    }
    const retained = (flags & SHF_GNU_RETAIN) !== 0 || RETAINED_TYPES.includes(type) || RETAINED_NAME.test(name);
    const [output, bytes] = countsAsText(section) ? [OUTPUT.exec(name)?.[0] ?? name, size] : ['', 0];
    const part = { output, bytes, alignment, unwindBytes: 0, group, retained, digest: undefined, uses: [] };
    this.places.set(index, this.graph.sections.push(part) - 1);
  }

  /** A piece is a weak symbol in a group of its own, so that the copies in all objects become one. */
  private usePiece({ key, bytes }: Piece): number {
    let symbol = this.pieceSymbols.get(key);
    if (symbol === undefined) {
      const section =
        this.graph.sections.push({
          output: 'merged',
          bytes,
          alignment: 1,
          unwindBytes: 0,
          group: key,
          retained: false,
          uses: [],
        }) - 1;
      symbol = this.graph.symbols.push({ name: key, section, offset: 0, weak: true, significant: false }) - 1;
      this.pieceSymbols.set(key, symbol);
    }
    return ~symbol;
  }

  private addUses(section: ElfSection): void {
    const follows = (section.flags & SHF_LINK_ORDER) !== 0;
    const part = this.partOf(follows ? section.link : section.index);
    if (!part) return;
    const shape: number[] = [];
    for (const relocation of this.elf.relocationsOf(section)) {
      const { use, offset } = this.targetOf(relocation);
      if (use !== undefined) part.uses.push(use);
      shape.push(relocation.offset, relocation.type, offset);
    }
    if (follows) {
      if (countsAsText(section) && !cannotUnwind(this.elf, section)) part.unwindBytes += section.size;
    } else if (!part.retained && (!(section.flags & SHF_WRITE) || section.name.startsWith('.data.rel.ro'))) {
      part.digest = createHash('sha1')
        .update(`${part.output} ${shape.join()};`)
        .update(this.elf.contents(section))
        .digest('base64')
        .slice(0, 11);
    }
  }

  private targetOf({ symbol, addend }: ElfRelocation): { use?: number; offset: number } {
    const { section, value, isSection } = this.elf.symbols[symbol];
    const pieces = this.pieces.get(section);
    if (pieces) {
      const piece = pieceAt(pieces, isSection ? value + addend : value);
      return { use: this.usePiece(piece), offset: value + addend - piece.start };
    }
    const external = this.externals.get(symbol);
    return external === undefined
      ? { use: this.places.get(section), offset: value + addend }
      : { use: ~external, offset: addend };
  }

  private addRecord({ bytes, section, common, table }: UnwindRecord): void {
    const part = this.partOf(section);
    if (!part) return;
    if (part.unwindBytes === 0 || table) part.uses.push(this.usePiece(INDEX), this.usePiece(common));
    part.unwindBytes += bytes + INDEX_ENTRY_BYTES;
    if (!table) return;
    // lld folds no function that has an exception table, and drops a table only with its group.
    part.digest = undefined;
    const tablePart = this.partOf(this.elf.symbols[table.symbol].section);
    if (tablePart && tablePart.group === undefined) tablePart.retained = true;
  }
}

function pieceAt(pieces: Piece[], offset: number): Piece {
  let [low, high] = [0, pieces.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (pieces[middle].start <= offset) low = middle;
    else high = middle - 1;
  }
  return pieces[low];
}

/** The linker joins the ARM unwind entries of neighbours that cannot be unwound. */
function cannotUnwind(elf: ElfFile, { name, offset, size }: ElfSection): boolean {
  return (
    name.startsWith('.ARM.exidx') &&
    elf.entries({ offset, size }, 8, (at) => elf.u32(at + 4)).every((entry) => entry === 1)
  );
}

/** The symbols whose addresses matter, from a list of LEB128 numbers. Without the list, all do. */
function significantSymbols(elf: ElfFile): Set<number> {
  const table = elf.sections.find(({ type }) => type === SHT_LLVM_ADDRSIG);
  if (!table) return new Set(elf.symbols.keys());
  const symbols = new Set<number>();
  let [value, scale] = [0, 1];
  for (const byte of elf.contents(table)) {
    value += (byte & 0x7f) * scale;
    scale *= 0x80;
    if (byte & 0x80) continue;
    symbols.add(value);
    [value, scale] = [0, 1];
  }
  return symbols;
}
