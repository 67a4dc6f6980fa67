// Worker threads load this, so it needs nothing but Node.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';

export const MISSING = 'missing';

/** By stamp, so that hard links to one file are read once. */
const contentHashes = new Map<string, string>();

/** Differs once a file has been written or replaced, whatever times it was given. It costs one `stat`. */
export function stampOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() ? `${stats.dev} ${stats.ino} ${stats.size} ${stats.ctimeMs}` : MISSING;
}

export function contentHash(file: string): string {
  const stamp = stampOf(file);
  if (stamp === MISSING) return MISSING;
  const digest = contentHashes.get(stamp) ?? hash(readFileSync(file));
  contentHashes.set(stamp, digest);
  return digest;
}

/** The start of a SHA-256, in hex. */
export function hash(data: string | Uint8Array | Float32Array, digits = 32): string {
  return createHash('sha256').update(data).digest('hex').slice(0, digits);
}
