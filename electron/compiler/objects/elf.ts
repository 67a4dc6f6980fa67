import { sum } from '../../../shared/statistics';
import { ElfFile } from './elf-file';
import { linkGraphOf } from './elf-graph';
import { comdatGroups, countsAsText, mergeablePieces, type UnwindRecord, unwindRecords } from './elf-parts';
import type { FunctionSize, ObjectSummary } from './summary';

const ARM_UNWIND_ENTRY_BYTES = 8;

export function readElf(bytes: Buffer): ObjectSummary {
  const elf = new ElfFile(bytes);
  const groups = comdatGroups(elf);
  const records = elf.isRelocatable ? unwindRecords(elf) : [];
  const summary: ObjectSummary = {
    text: 0,
    functions: functionSizes(elf, groups, records),
    own: [],
    shared: new Map(),
  };
  const share = (group: string, size: number): void =>
    void summary.shared.set(group, (summary.shared.get(group) ?? 0) + size);
  const sharedRecords = records.filter(({ section }) => groups.has(section));
  for (const record of sharedRecords) share(groups.get(record.section)!, record.bytes);
  let own = -sum(sharedRecords.map((record) => record.bytes));
  for (const section of elf.sections.filter(countsAsText)) {
    summary.text += section.size;
    const group = groups.get(section.index);
    const pieces = group === undefined ? mergeablePieces(elf, section) : [];
    for (const piece of pieces) summary.shared.set(piece.key, piece.bytes);
    if (group !== undefined) share(group, section.size);
    else if (pieces.length === 0) own += section.size;
  }
  summary.own.push({ name: 'text', bytes: own, alignment: 1 });
  return elf.isRelocatable ? { ...summary, graph: linkGraphOf(elf, groups, records) } : summary;
}

function functionSizes(elf: ElfFile, groups: Map<number, string>, records: UnwindRecord[]): Map<string, FunctionSize> {
  const recordSizes = new Map(records.map(({ section, offset, bytes }) => [`${section}+${offset}`, bytes]));
  const otherUnwindBytes = elf.sections.some(({ name }) => name.startsWith('.ARM.exidx')) ? ARM_UNWIND_ENTRY_BYTES : 0;
  const functions = new Map<string, FunctionSize>();
  for (const { name, isFunction, section, value, size } of elf.symbols) {
    if (!isFunction || section === 0) continue;
    const unwindBytes = recordSizes.get(`${section}+${value}`) ?? otherUnwindBytes;
    functions.set(name, { bytes: size, unwindBytes, shared: groups.has(section) });
  }
  // Jump tables and exception tables are named after their function when it has a section of its own.
  for (const { name, size } of elf.sections) {
    const owner = functions.get(/^\.(?:rodata|gcc_except_table)\.(.+)/.exec(name)?.[1] ?? '');
    if (owner) owner.bytes += size;
  }
  return functions;
}
