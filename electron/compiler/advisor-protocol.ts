import { UserError } from '../../shared/errors';
import { byteSize, ELEMENT_BYTES, elementCount, readableFeatures, type TensorSpec } from './tensor-spec';

/** What clang announces before its first question, as `readableFeatures` lays it out. */
export interface ChannelHeader {
  features: TensorSpec[];
  advice: TensorSpec;
}

/**
 * Answers one question. The observation is every feature's elements in header order, and is overwritten by the next.
 * In register allocation, the context is the function being compiled.
 */
export type Decide = (observation: Float32Array, context: string) => number;

/** Called once per compile, when the header arrives. It may answer later, and clang waits. */
export type Advisor = (header: ChannelHeader) => (...question: Parameters<Decide>) => number | Promise<number>;

/** Where one number of an observation lies among the bytes that clang sends. */
interface Element {
  type: TensorSpec['type'];
  at: number;
}

interface Session {
  decide: ReturnType<Advisor>;
  observation: Float32Array;
  observationBytes: number;
  elements: Element[];
  advice: TensorSpec;
  reply: Buffer;
}

const NEWLINE = 10;
const HEADER_START = Buffer.from('{"features"');
const OBSERVATION_START = Buffer.from('{"observation"');
const CONTEXT_START = Buffer.from('{"context"');
const NOTHING = Buffer.alloc(0);
const MAX_MESSAGE_BYTES = 1 << 20;

/** The host's side of LLVM's interactive model runner: bytes from clang in, replies out. */
export class AdvisorProtocol {
  private pending: Buffer = NOTHING;
  private context = '';
  private session?: Session;

  /** A reply is overwritten by the next. `fail` gets the error of an answer that was to come later. */
  constructor(
    private readonly advisor: Advisor,
    private readonly send: (reply: Buffer) => void,
    private readonly fail?: (error: unknown) => void,
  ) {}

  receive(chunk: Buffer): void {
    const bytes = this.pending.length === 0 ? chunk : Buffer.concat([this.pending, chunk]);
    let start = 0;
    for (let next = this.consume(bytes, start); next > start; next = this.consume(bytes, start)) start = next;
    if (bytes.length - start > MAX_MESSAGE_BYTES) throw unexpected('a message over 1 MB');
    // A copy, since the caller reuses its chunk.
    this.pending = start === bytes.length ? NOTHING : Buffer.from(bytes.subarray(start));
  }

  /** Handles the message at `start` and returns its end, or `start` while it is incomplete. */
  private consume(bytes: Buffer, start: number): number {
    const lineEnd = bytes.indexOf(NEWLINE, start) + 1;
    if (lineEnd === 0) return start;
    // A driver that compiles several sources opens the channel anew for each.
    if (!this.session || startsWith(bytes, start, HEADER_START)) {
      const header = parseHeader(bytes.toString('utf8', start, lineEnd));
      const observationBytes = header.features.reduce((total, spec) => total + byteSize(spec), 0);
      if (observationBytes > MAX_MESSAGE_BYTES) throw unexpected('features of over 1 MB');
      const { advice } = header;
      const features = readableFeatures(header.features);
      const elements = elementsOf(header.features);
      const observation = new Float32Array(elements.length);
      this.session = {
        decide: this.advisor({ features, advice }),
        observation,
        observationBytes,
        elements,
        advice,
        reply: encodeReplies(advice, [0]),
      };
      return lineEnd;
    }
    if (startsWith(bytes, start, CONTEXT_START)) this.context = parseContext(bytes.toString('utf8', start, lineEnd));
    if (!startsWith(bytes, start, OBSERVATION_START)) return lineEnd;

    const { decide, observation, observationBytes, elements } = this.session;
    const end = lineEnd + observationBytes + 1;
    if (end > bytes.length) return start;
    if (bytes[end - 1] !== NEWLINE) throw unexpected('an observation of the wrong length');
    decodeObservation(bytes, lineEnd, elements, observation);
    const answer = decide(observation, this.context);
    if (typeof answer === 'number') this.reply(this.session, answer);
    else answer.then(this.reply.bind(this, this.session)).catch(this.fail);
    return end;
  }

  private reply({ advice, reply }: Session, action: number): void {
    writeReply(advice, action, reply, 0);
    this.send(reply);
  }
}

export function encodeReplies(advice: TensorSpec, actions: ArrayLike<number>): Buffer {
  const width = ELEMENT_BYTES[advice.type];
  const replies = Buffer.alloc(actions.length * width);
  for (let i = 0; i < actions.length; i++) writeReply(advice, actions[i], replies, i * width);
  return replies;
}

function writeReply({ type }: TensorSpec, action: number, into: Buffer, at: number): void {
  if (type === 'float') into.writeFloatLE(action, at);
  else into.writeUInt32LE(action, at);
}

function startsWith(bytes: Buffer, at: number, prefix: Buffer): boolean {
  for (let i = 0; i < prefix.length; i++) if (bytes[at + i] !== prefix[i]) return false;
  return true;
}

function elementsOf(sent: TensorSpec[]): Element[] {
  let end = 0;
  return sent.flatMap((spec) => {
    const [start, { type }] = [end, spec];
    end += byteSize(spec);
    return Array.from({ length: elementCount(spec) }, (_, i) => ({ type, at: start + i * ELEMENT_BYTES[type] }));
  });
}

function decodeObservation(bytes: Buffer, start: number, elements: Element[], into: Float32Array): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset + start);
  for (let slot = 0; slot < elements.length; slot++) {
    const { type, at } = elements[slot];
    if (type === 'int64_t') into[slot] = view.getInt32(at + 4, true) * 2 ** 32 + view.getUint32(at, true);
    else into[slot] = type === 'float' ? view.getFloat32(at, true) : view.getInt32(at, true);
  }
}

function parseHeader(line: string): ChannelHeader {
  try {
    const header = JSON.parse(line) as ChannelHeader;
    if (header.features.every(isUsable) && isUsable(header.advice)) return header;
  } catch {
    // Reported below, like any other header that cannot be used.
  }
  throw unexpected('a header that Whittle cannot read');
}

function parseContext(line: string): string {
  try {
    return String((JSON.parse(line) as { context: unknown }).context);
  } catch {
    throw unexpected('a context that Whittle cannot read');
  }
}

function isUsable(spec: TensorSpec): boolean {
  const hasShape = spec.shape.every((extent) => Number.isInteger(extent) && extent > 0);
  return typeof spec.name === 'string' && hasShape && byteSize(spec) > 0;
}

function unexpected(what: string): UserError {
  return new UserError(`The compiler sent ${what} on the advisor channel. Run "whittle doctor" to check the compiler.`);
}
