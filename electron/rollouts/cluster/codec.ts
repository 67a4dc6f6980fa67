// Plain data as bytes, shaped for the coordinator, which decodes every result. Most of a result is the same few mangled
// names over and over, and floats that hold small whole numbers. So each string is sent once and most floats take a byte.
import { Encoder } from 'cbor-x/index-no-eval';
import { indexIn } from '../../../shared/index-in';

// Without copies, a small array would keep a whole socket buffer alive, and take it along to a thread.
const cbor = new Encoder({ useRecords: false, mapsAsObjects: true, tagUint8Array: true, copyBuffers: true });

/** A value is a run of tokens. A token has one of these kinds in its low bits, and a number, a length or an index above. */
const [WHOLE, TEXT, ARRAY, MAP, OBJECT, FLOATS, OTHER, CONSTANT] = [0, 1, 2, 3, 4, 5, 6, 7];
const KIND_BITS = 3;
const KIND_MASK = 2 ** KIND_BITS - 1;
/** The first is common, and CBOR would turn the second into 0. */
const CONSTANTS = [undefined, -0];
const LARGEST_WHOLE = 2 ** 28 - 1;
/** The byte of a float that is listed apart. */
const APART = 255;

type Envelope = [tokens: Int32Array, text: string, textLengths: Int32Array, shapes: string[][], others: unknown[]];

export function encode(root: unknown): Buffer {
  const tokens: number[] = [];
  const texts = new Map<string, number>();
  const shapes = new Map<string, number>();
  const others: unknown[] = [];
  const put = (kind: number, payload = 0): void => void tokens.push((payload << KIND_BITS) | kind);

  function write(value: unknown): void {
    if (value === undefined || Object.is(value, -0)) {
      put(CONSTANT, Number(value !== undefined));
    } else if (typeof value === 'number' && Object.is(value & LARGEST_WHOLE, value)) {
      put(WHOLE, value);
    } else if (typeof value === 'string') {
      put(TEXT, indexIn(texts, value));
    } else if (Array.isArray(value)) {
      put(ARRAY, value.length);
      for (const item of value) write(item);
    } else if (value instanceof Map) {
      put(MAP, value.size);
      for (const entry of value) entry.forEach(write);
    } else if (value instanceof Float32Array) {
      put(FLOATS, others.push(narrowed(value)) - 1);
    } else if (value !== null && Object.getPrototypeOf(value) === Object.prototype) {
      put(OBJECT, indexIn(shapes, JSON.stringify(Object.keys(value as object))));
      Object.values(value as object).forEach(write);
    } else {
      put(OTHER, others.push(value) - 1);
    }
  }

  write(root);
  const strings = [...texts.keys()];
  const bytes = cbor.encode([
    Int32Array.from(tokens),
    strings.join(''),
    Int32Array.from(strings, ({ length }) => length),
    Array.from(shapes.keys(), (shape) => JSON.parse(shape) as string[]),
    others,
  ] satisfies Envelope);
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function decode(bytes: Uint8Array): unknown {
  const [tokens, text, textLengths, shapes, others] = cbor.decode(bytes) as Envelope;
  const texts: string[] = [];
  for (let start = 0; texts.length < textLengths.length;)
    texts.push(text.slice(start, (start += textLengths[texts.length])));
  let at = 0;

  function read(): unknown {
    if (!(at < tokens.length)) throw new Error('The data ends early.');
    const token = tokens[at++];
    const payload = token >> KIND_BITS;
    switch (token & KIND_MASK) {
      case WHOLE:
        return payload;
      case TEXT:
        return texts[payload];
      case ARRAY: {
        const array: unknown[] = [];
        while (array.length < payload) array.push(read());
        return array;
      }
      case MAP: {
        const map = new Map<unknown, unknown>();
        for (let left = payload; left > 0; left--) map.set(read(), read());
        return map;
      }
      case OBJECT: {
        const object: Record<string, unknown> = {};
        for (const key of shapes[payload]) object[key] = read();
        return object;
      }
      case FLOATS:
        return widened(...(others[payload] as [Uint8Array, Float32Array]));
      case OTHER:
        return others[payload];
      default:
        return CONSTANTS[payload];
    }
  }
  return read();
}

function narrowed(floats: Float32Array): [Uint8Array, Float32Array] {
  const bytes = new Uint8Array(floats.length);
  const apart: number[] = [];
  for (let at = 0; at < floats.length; at++) {
    bytes[at] = floats[at];
    if (bytes[at] !== APART && Object.is(bytes[at], floats[at])) continue;
    bytes[at] = APART;
    apart.push(floats[at]);
  }
  return [bytes, Float32Array.from(apart)];
}

function widened(bytes: Uint8Array, apart: Float32Array): Float32Array {
  const floats = new Float32Array(bytes.length);
  for (let at = 0, next = 0; at < bytes.length; at++) floats[at] = bytes[at] === APART ? apart[next++] : bytes[at];
  return floats;
}
