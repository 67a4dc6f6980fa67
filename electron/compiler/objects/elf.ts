import { ElfFile, type ElfSection } from './elf-file';
import type { FunctionSize, ObjectSummary } from './summary';

const SHF_WRITE = 0x1;
const SHF_ALLOC = 0x2;
const SHF_EXECINSTR = 0x4;
const SHF_MERGE = 0x10;
const SHF_STRINGS = 0x20;
const SHT_GROUP = 17;
const GRP_COMDAT = 1;
const ARM_UNWIND_ENTRY_BYTES = 8;

export function readElf(bytes: Buffer): ObjectSummary {
  const elf = new ElfFile(bytes);
  const groups = comdatGroups(elf);
  const summary: ObjectSummary = { text: 0, functions: functionSizes(elf, groups), own: [], shared: new Map() };
  for (const section of elf.sections.filter(countsAsText)) {
    summary.text += section.size;
    const group = groups.get(section.index);
    if (group !== undefined) {
      summary.shared.set(group, (summary.shared.get(group) ?? 0) + section.size);
    } else if (section.flags & SHF_MERGE && section.entrySize > 0) {
      for (const piece of mergeablePieces(elf, section)) {
        summary.shared.set(`${section.name} ${piece}`, Math.ceil(piece.length / section.alignment) * section.alignment);
      }
    } else {
      summary.own.push({ name: section.name, bytes: section.size, alignment: section.alignment });
    }
  }
  return summary;
}

function countsAsText({ flags }: ElfSection): boolean {
  return (flags & SHF_ALLOC) !== 0 && ((flags & SHF_EXECINSTR) !== 0 || (flags & SHF_WRITE) === 0);
}

/** The signature of each section's comdat group, by section index. */
function comdatGroups(elf: ElfFile): Map<number, string> {
  const groups = new Map<number, string>();
  for (const section of elf.sections.filter(({ type }) => type === SHT_GROUP)) {
    const [flags, ...members] = elf.entries(section, 4, (at) => elf.u32(at));
    if (flags & GRP_COMDAT) for (const member of members) groups.set(member, elf.symbols[section.info].name);
  }
  return groups;
}

function* mergeablePieces(elf: ElfFile, section: ElfSection): Generator<string> {
  const contents = elf.contents(section).toString('latin1');
  const unit = Math.min(section.entrySize, contents.length);
  const terminator = '\0'.repeat(unit);
  for (let start = 0, end = unit; start < contents.length; end += unit) {
    if (section.flags & SHF_STRINGS && end < contents.length && !contents.startsWith(terminator, end - unit)) continue;
    yield contents.slice(start, end);
    start = end;
  }
}

function functionSizes(elf: ElfFile, groups: Map<number, string>): Map<string, FunctionSize> {
  const unwindRecords = unwindRecordSizes(elf);
  const otherUnwindBytes = elf.sections.some(({ name }) => name.startsWith('.ARM.exidx')) ? ARM_UNWIND_ENTRY_BYTES : 0;
  const functions = new Map<string, FunctionSize>();
  for (const { name, isFunction, section, value, size } of elf.symbols) {
    if (!isFunction || section === 0) continue;
    const unwindBytes = unwindRecords.get(`${section}+${value}`) ?? otherUnwindBytes;
    functions.set(name, { bytes: size, unwindBytes, shared: groups.has(section) });
  }
  // Jump tables and exception tables are named after their function when it has a section of its own.
  for (const { name, size } of elf.sections) {
    const owner = functions.get(/^\.(?:rodata|gcc_except_table)\.(.+)/.exec(name)?.[1] ?? '');
    if (owner) owner.bytes += size;
  }
  return functions;
}

/** The size of each `.eh_frame` record, by the section and offset of the code that it describes. */
function unwindRecordSizes(elf: ElfFile): Map<string, number> {
  const sizes = new Map<string, number>();
  const frames = elf.sections.find(({ name }) => name === '.eh_frame');
  if (!frames) return sizes;
  const relocations = new Map(elf.relocationsOf(frames).map((relocation) => [relocation.offset, relocation]));
  for (let at = 0; at < frames.size;) {
    const size = 4 + elf.u32(frames.offset + at);
    // A record starts with its length, a pointer to its common part, and the address of its code.
    const code = relocations.get(at + 8);
    if (code) sizes.set(`${elf.symbols[code.symbol].section}+${elf.symbols[code.symbol].value + code.addend}`, size);
    at += size;
  }
  return sizes;
}
