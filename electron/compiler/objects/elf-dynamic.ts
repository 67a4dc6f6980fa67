import { ElfFile } from './elf-file';

const SHT_DYNAMIC = 6;
const [DT_NEEDED, DT_RPATH, DT_RUNPATH] = [1, 15, 29];

/** The shared libraries that an ELF file needs, and the folders, joined by colons, in which it looks for them. */
export function neededLibraries(bytes: Buffer): { names: string[]; runPath: string } {
  const elf = new ElfFile(bytes);
  const table = elf.sections.find(({ type }) => type === SHT_DYNAMIC);
  if (!table) return { names: [], runPath: '' };
  const entries = elf.entries(table, 2 * elf.wordBytes, (at) => ({
    tag: elf.word(at),
    value: elf.word(at + elf.wordBytes),
  }));
  const strings = (...tags: number[]): string[] =>
    entries
      .filter(({ tag }) => tags.includes(tag))
      .map(({ value }) => elf.string(elf.sections[table.link].offset + value));
  return { names: strings(DT_NEEDED), runPath: strings(DT_RPATH, DT_RUNPATH).join(':') };
}
