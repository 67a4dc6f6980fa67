import { ByteBuffer } from 'flatbuffers';
import { FILE_IDENTIFIER } from './schema';

/** A table of a flatbuffer. A field goes by its place in TFLite's schema.fbs: see `FIELDS`. */
export class Table {
  /** Throws if the bytes are no TFLite model. */
  static ofModel(bytes: Uint8Array): Table {
    const buffer = new ByteBuffer(bytes);
    if (!buffer.__has_identifier(FILE_IDENTIFIER)) throw new Error(`it lacks the mark ${FILE_IDENTIFIER}`);
    return new Table(buffer, buffer.__indirect(0));
  }

  constructor(
    private readonly buffer: ByteBuffer,
    private readonly at: number,
  ) {}

  byte(field: number): number {
    return this.read(field, (at) => this.buffer.readInt8(at)) ?? 0;
  }

  integer(field: number): number {
    return this.read(field, (at) => this.buffer.readInt32(at)) ?? 0;
  }

  text(field: number): string {
    return this.read(field, (at) => this.buffer.__string(at) as string) ?? '';
  }

  integers(field: number): number[] {
    return this.elements(field).map((at) => this.buffer.readInt32(at));
  }

  tables(field: number): Table[] {
    return this.elements(field).map((at) => new Table(this.buffer, this.buffer.__indirect(at)));
  }

  /** Like those below, it changes the bytes in place, and only a field that is stored. */
  setByte(field: number, value: number): void {
    this.read(field, (at) => this.buffer.writeInt8(at, value));
  }

  setInteger(field: number, value: number): void {
    this.read(field, (at) => this.buffer.writeInt32(at, value));
  }

  shorten(field: number, length: number): void {
    this.read(field, (at) => this.buffer.writeInt32(this.buffer.__indirect(at), length));
  }

  /** Tables that store the same fields may share their list of them, and then all lose this one. */
  remove(field: number): void {
    this.read(field, () => this.buffer.writeInt16(this.at - this.buffer.readInt32(this.at) + 4 + 2 * field, 0));
  }

  private elements(field: number): number[] {
    const { buffer } = this;
    const [start, length] = this.read(field, (at) => [buffer.__vector(at), buffer.__vector_len(at)]) ?? [0, 0];
    if (length < 0 || start + 4 * length > buffer.capacity()) throw new RangeError('a list runs past its end');
    return Array.from({ length }, (_, index) => start + 4 * index);
  }

  private read<Value>(field: number, valueAt: (at: number) => Value): Value | undefined {
    const offset = this.buffer.__offset(this.at, 4 + 2 * field);
    return offset === 0 ? undefined : valueAt(this.at + offset);
  }
}
