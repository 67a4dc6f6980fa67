import { messageOf, UserError } from '../../../shared/errors';
import { COFF_MACHINES, readCoff } from './coff';
import { readElf } from './elf';
import { readMachO } from './macho';
import type { ObjectSummary } from './summary';
import { readWasm } from './wasm';

/** By the file's first four bytes, in hexadecimal. */
const READERS: Record<string, ((bytes: Buffer) => ObjectSummary) | undefined> = {
  '7f454c46': readElf,
  cffaedfe: readMachO,
  cefaedfe: readMachO,
  '0061736d': readWasm,
};

export function readObject(contents: Uint8Array): ObjectSummary {
  const bytes = Buffer.from(contents.buffer, contents.byteOffset, contents.length);
  const magic = bytes.toString('hex', 0, 4);
  const read = COFF_MACHINES.test(magic) ? readCoff : READERS[magic];
  if (!read)
    throw new UserError(
      'The output is not an ELF, Mach-O, COFF or wasm object. Remove flags such as -flto, -S or -emit-llvm.',
    );
  try {
    const summary = read(bytes);
    if (summary.text > bytes.length) throw new RangeError('its sections are larger than the file');
    return summary;
  } catch (error) {
    throw new UserError(
      `The object file is damaged (${messageOf(error)}). Check that the disk has room, and compile again.`,
    );
  }
}
