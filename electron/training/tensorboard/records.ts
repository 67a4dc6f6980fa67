import CRC32C from 'crc-32/crc32c.js';
import Pbf from 'pbf';

export interface Scalar {
  tag: string;
  value: number;
}

// Field numbers of TensorBoard's event.proto and summary.proto.
const EVENT = { wallTime: 1, step: 2, fileVersion: 3, summary: 5, sessionLog: 7 };
const SESSION_LOG = { status: 1 };
const STARTED = 1;
const SUMMARY = { value: 1 };
const VALUE = { tag: 1, simpleValue: 2 };

/** The format's version, then a start at step 0, which makes a running TensorBoard drop the steps that it has. */
export function openingRecords(wallTime: number): Uint8Array[] {
  const version = eventAt(wallTime, 0);
  version.writeStringField(EVENT.fileVersion, 'brain.Event:2');
  const start = eventAt(wallTime, 0);
  start.writeMessage(
    EVENT.sessionLog,
    (status: number, log: Pbf) => log.writeVarintField(SESSION_LOG.status, status),
    STARTED,
  );
  return [frame(version.finish()), frame(start.finish())];
}

export function scalarsRecord(wallTime: number, step: number, scalars: Scalar[]): Uint8Array {
  const event = eventAt(wallTime, step);
  event.writeMessage(EVENT.summary, writeSummary, scalars);
  return frame(event.finish());
}

function eventAt(wallTime: number, step: number): Pbf {
  const event = new Pbf();
  event.writeDoubleField(EVENT.wallTime, wallTime);
  event.writeVarintField(EVENT.step, step);
  return event;
}

function writeSummary(scalars: Scalar[], summary: Pbf): void {
  for (const scalar of scalars) summary.writeMessage(SUMMARY.value, writeValue, scalar);
}

function writeValue({ tag, value }: Scalar, message: Pbf): void {
  message.writeStringField(VALUE.tag, tag);
  message.writeFloatField(VALUE.simpleValue, value);
}

/** A TFRecord: the length and the payload, each followed by its checksum. */
function frame(payload: Uint8Array): Uint8Array {
  const record = Buffer.alloc(payload.length + 16);
  record.writeBigUInt64LE(BigInt(payload.length), 0);
  record.writeUInt32LE(maskedChecksum(record.subarray(0, 8)), 8);
  record.set(payload, 12);
  record.writeUInt32LE(maskedChecksum(payload), 12 + payload.length);
  return record;
}

function maskedChecksum(bytes: Uint8Array): number {
  const checksum = CRC32C.buf(bytes);
  return (((checksum >>> 15) | (checksum << 17)) + 0xa282ead8) >>> 0;
}
