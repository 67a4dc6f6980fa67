import { UserError } from '../../shared/errors';
import { ElfFile, isElf } from './objects/elf-file';

const MAGIC = '!<arch>\n';
const THIN_MAGIC = '!<thin>\n';
const HEADER_BYTES = 60;
const INDEX_NAME = /^(\/|\/SYM64\/|__\.SYMDEF.*)$/;

export interface ArchiveMember {
  name: string;
  bytes: Buffer;
}

export function isArchive(bytes: Buffer): boolean {
  return isThinArchive(bytes) || bytes.toString('latin1', 0, MAGIC.length) === MAGIC;
}

export function isThinArchive(bytes: Buffer): boolean {
  return bytes.toString('latin1', 0, MAGIC.length) === THIN_MAGIC;
}

/** The members of a GNU or BSD archive, in order. A thin archive holds only their paths, which `readMember` gets. */
export function readArchive(archive: Buffer, readMember: (name: string) => Buffer): ArchiveMember[] {
  const members: ArchiveMember[] = [];
  let longNames: Buffer = Buffer.alloc(0);
  for (let at = MAGIC.length; at + HEADER_BYTES <= archive.length; at += at % 2) {
    const field = archive.toString('utf8', at, at + 16).trimEnd();
    const size = Number(archive.toString('latin1', at + 48, at + 58));
    if (!(size >= 0) || archive.toString('latin1', at + 58, at + 60) !== '`\n')
      throw new UserError('an archive is damaged. Build it again');
    at += HEADER_BYTES;
    const isOutside = isThinArchive(archive) && field !== '//' && !INDEX_NAME.test(field);
    const body = archive.subarray(at, (at += isOutside ? 0 : size));
    if (field === '//') {
      longNames = body;
      continue;
    }
    const [, longNameAt, bsdNameBytes = 0] = /^\/(\d+)|^#1\/(\d+)/.exec(field) ?? [];
    let name = field;
    if (longNameAt) name = longNames.toString('utf8', Number(longNameAt), longNames.indexOf('\n', Number(longNameAt)));
    if (bsdNameBytes) name = body.toString('utf8', 0, Number(bsdNameBytes)).replace(/\0+$/, '');
    if (INDEX_NAME.test(name)) continue;
    name = name.replace(/\/$/, '');
    members.push({ name, bytes: isOutside ? readMember(name) : body.subarray(Number(bsdNameBytes)) });
  }
  return members;
}

/** A GNU archive. lld needs no index. GNU ld does, and this one covers the members that are ELF objects. */
export function writeArchive(members: readonly ArchiveMember[], isIndexed: boolean): Buffer {
  const names = members.map(({ name }) => Buffer.from(`${name}/\n`));
  const nameOffsets = offsetsOf(names, 0);
  const nameTable = entry('//', Buffer.concat(names));
  const entries = members.map(({ bytes }, at) => entry(`/${nameOffsets[at]}`, bytes));
  if (!isIndexed) return Buffer.concat([Buffer.from(MAGIC), nameTable, ...entries]);

  const symbols = members.flatMap(({ bytes }, member) => definitionsIn(bytes).map((name) => ({ name, member })));
  const index = Buffer.concat([
    Buffer.alloc(4 + 4 * symbols.length),
    Buffer.from(symbols.map(({ name }) => `${name}\0`).join('')),
  ]);
  const offsets = offsetsOf(entries, MAGIC.length + entry('/', index).length + nameTable.length);
  index.writeUInt32BE(symbols.length);
  symbols.forEach(({ member }, at) => index.writeUInt32BE(offsets[member], 4 + 4 * at));
  return Buffer.concat([Buffer.from(MAGIC), entry('/', index), nameTable, ...entries]);
}

function definitionsIn(object: Buffer): string[] {
  if (!isElf(object)) return [];
  return new ElfFile(object).symbols
    .filter(({ binding, section }) => binding !== 'local' && section !== 0)
    .map(({ name }) => name);
}

function entry(name: string, body: Buffer): Buffer {
  const header = `${name.padEnd(16)}${'0'.padEnd(12)}${'0'.padEnd(6).repeat(2)}${'644'.padEnd(8)}${String(body.length).padEnd(10)}\`\n`;
  return Buffer.concat([Buffer.from(header), body, Buffer.alloc(body.length % 2, '\n')]);
}

function offsetsOf(parts: readonly Buffer[], start: number): number[] {
  let end = start;
  return parts.map(({ length }) => (end += length) - length);
}
