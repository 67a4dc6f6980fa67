import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { flagName, PROFILE_FLAGS } from '../../corpus/flags';
import type { LoadedModule } from '../corpora';

/** By module id, a hash of all that decides a module's part in a run. It stays the same when the corpus is moved. */
export async function digestModules(modules: readonly LoadedModule[], signal: AbortSignal): Promise<Map<string, string>> {
  const digests = new Map<string, string>();
  // Many modules share one profile.
  const fileHashes = new Map<string, string>();
  for (const [rank, { id, bitcode, thinltoIndex, flags }] of modules.entries()) {
    signal.throwIfAborted();
    const profiles = flags.filter((word) => PROFILE_FLAGS.has(flagName(word))).map((word) => word.slice(word.indexOf('=') + 1));
    const files = [bitcode, thinltoIndex ?? [], profiles].flat();
    for (const file of files) if (!fileHashes.has(file)) fileHashes.set(file, hash(await readFile(file)));
    // Files count by their contents, not by their paths.
    const command = flags.filter((word) => !files.some((file) => word.endsWith(file)));
    digests.set(id, hash(JSON.stringify([rank, command, files.map((file) => fileHashes.get(file))])));
  }
  return digests;
}

function hash(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex').slice(0, 16);
}
