import { closeSync, constants, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { CORPUS_LIMITS } from '../../shared/corpus';
import { UserError } from '../../shared/errors';
import { declaredBytes, faultInBitcode, HEADER_BYTES } from './bitcode-header';
import { parseCommand } from './flags';

/** Unwrapped bitcode that starts with the same 24 bytes is from the same major version of LLVM. */
const PRODUCER_BYTES = 24;
const CAUSES: Record<string, string> = {
  ENOENT: 'is missing',
  ENOTDIR: 'is missing',
  EISDIR: 'is a folder',
  EACCES: 'may not be read',
};

/**
 * Reads the files of one module after another, throwing a `UserError` with the cause when one is unusable.
 * The reads are synchronous and share buffers: for small files that is several times faster than promises.
 */
export class ModuleReader {
  private readonly command = Buffer.allocUnsafe(CORPUS_LIMITS.commandBytes + 1);
  private readonly header = Buffer.alloc(HEADER_BYTES);
  private readonly block = Buffer.alloc(16);
  private readonly goodHeader = Buffer.alloc(PRODUCER_BYTES);

  constructor(private readonly clangVersion: string | undefined) {}

  /** The size of bitcode that the compiler can read. */
  bitcodeBytes(file: string): number {
    return reading(file, '.bc', (descriptor) => {
      const length = readSync(descriptor, this.header, 0, HEADER_BYTES, 0);
      const seen =
        length === HEADER_BYTES &&
        this.header[0] === 0x42 &&
        this.goodHeader.compare(this.header, 0, PRODUCER_BYTES) === 0;
      if (!seen) {
        const fault = faultInBitcode(this.header.subarray(0, length), this.clangVersion);
        if (fault) throw new UserError(fault);
        this.header.copy(this.goodHeader);
      }
      const { size } = fstatSync(descriptor);
      const read = (at: number): Buffer =>
        at + 16 <= length
          ? this.header.subarray(at, at + 16)
          : this.block.subarray(0, at < size ? readSync(descriptor, this.block, 0, 16, at) : 0);
      if (declaredBytes(read) > size) throw new UserError('its .bc file is cut short. Copy or extract it again');
      return size;
    });
  }

  words(file: string): string[] {
    const length = reading(file, '.cmd', (descriptor) => readSync(descriptor, this.command, 0, this.command.length, 0));
    if (length > CORPUS_LIMITS.commandBytes) throw new UserError('its .cmd file is larger than the limit of 1 MiB');
    const words = parseCommand(this.command.toString('utf8', 0, length));
    if (words.length === 0) throw new UserError('its .cmd file is empty');
    if (words.length === 1 && /\s-/.test(words[0]))
      throw new UserError('its .cmd file does not separate its flags with NUL bytes');
    if (words[0] === '-cc1') return words;
    if (!words.some((word) => /^-emit-(obj|llvm-bc)$/.test(word)))
      throw new UserError(
        "its .cmd file holds the driver's flags, not those of -cc1. Put them in global_command_override",
      );
    // Before LLVM 11 the embedded command left this out.
    return ['-cc1', ...words];
  }

  checkIndex(file: string): void {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile())
      throw new UserError('its ThinLTO index (.thinlto.bc) is missing');
  }
}

function reading<T>(file: string, kind: string, read: (descriptor: number) => T): T {
  let descriptor: number | undefined;
  try {
    // Opening a named pipe would otherwise wait for ever.
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    return read(descriptor);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw code ? new UserError(`its ${kind} file ${CAUSES[code] ?? `cannot be read (${code})`}`) : error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
