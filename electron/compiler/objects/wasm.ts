import type { ObjectSummary } from './summary';

const CUSTOM_SECTION = 0;
const CODE_SECTION = 10;
const SYMBOL_TABLE = 8;
const FUNCTION_SYMBOL = 0;
const DATA_SYMBOL = 1;
const SECTION_SYMBOL = 3;
const BINDING_WEAK = 0x1;
const UNDEFINED = 0x10;
const EXPLICIT_NAME = 0x40;

/** Reads forward through a part of a wasm file. A read past its end throws a `RangeError`. */
class Cursor {
  at = 0;

  constructor(readonly bytes: Buffer) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  /** An unsigned LEB128 number. */
  number(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.bytes.readUInt8(this.at++);
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }

  /** Bytes that follow their count. */
  block(): Cursor {
    const size = this.number();
    if (!(this.at + size <= this.bytes.length)) throw new RangeError('a section runs past the end of the file');
    this.at += size;
    return new Cursor(this.bytes.subarray(this.at - size, this.at));
  }

  text(): string {
    return this.block().bytes.toString();
  }
}

/** `text` is the code section, as llvm-size has it. Constants lie in the data section, which does not count. */
export function readWasm(bytes: Buffer): ObjectSummary {
  let code = new Cursor(Buffer.alloc(0));
  let symbols: FunctionSymbols = { defined: [], imports: 0 };
  for (const file = new Cursor(bytes.subarray(8)); !file.done;) {
    const [id, section] = [file.number(), file.block()];
    if (id === CODE_SECTION) code = section;
    else if (id === CUSTOM_SECTION && section.text() === 'linking') symbols = functionSymbols(section);
  }

  const summary: ObjectSummary = { text: code.bytes.length, functions: new Map(), own: [], shared: new Map() };
  if (code.done) return summary;
  code.number();
  // A link has one count of functions, not one for each object.
  summary.shared.set('function count', code.at);
  let own = summary.text - code.at;
  const sizes: number[] = [];
  while (!code.done) {
    const start = code.at;
    code.block();
    sizes.push(code.at - start);
  }

  const strong = new Set(symbols.defined.filter(({ weak }) => !weak).map(({ index }) => index));
  const merged = new Set<number>();
  for (const { name, index } of symbols.defined) {
    const size = sizes.at(index - symbols.imports);
    if (size === undefined) throw new RangeError(`${name} has no code`);
    summary.functions.set(name, { bytes: size, unwindBytes: 0, shared: !strong.has(index) });
    if (strong.has(index) || merged.has(index)) continue;
    merged.add(index);
    summary.shared.set(name, size);
    own -= size;
  }
  summary.own.push({ name: 'CODE', bytes: own, alignment: 1 });
  return summary;
}

interface FunctionSymbols {
  /** An inline function or a template's is weak, and is the comdat of its own name. */
  defined: { name: string; index: number; weak: boolean }[];
  /** Imported functions are numbered before the defined ones. */
  imports: number;
}

function functionSymbols(linking: Cursor): FunctionSymbols {
  const symbols: FunctionSymbols = { defined: [], imports: 0 };
  linking.number();
  while (!linking.done) {
    const [type, table] = [linking.number(), linking.block()];
    if (type !== SYMBOL_TABLE) continue;
    for (let left = table.number(); left > 0; left--) {
      const [kind, flags] = [table.number(), table.number()];
      const isDefined = (flags & UNDEFINED) === 0;
      if (kind === DATA_SYMBOL) {
        table.text();
        for (let field = 0; isDefined && field < 3; field++) table.number();
        continue;
      }
      const index = table.number();
      const name = kind !== SECTION_SYMBOL && (isDefined || flags & EXPLICIT_NAME) ? table.text() : '';
      if (kind !== FUNCTION_SYMBOL) continue;
      if (isDefined) symbols.defined.push({ name, index, weak: (flags & BINDING_WEAK) !== 0 });
      else symbols.imports = Math.max(symbols.imports, index + 1);
    }
  }
  return symbols;
}
