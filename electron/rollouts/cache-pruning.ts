import { readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../shared/errors';
import { ENTRY_SUFFIX } from './cache';

const DEFAULT_CAP_MEGABYTES = 2048;

export function cacheCapBytes(): number {
  const megabytes = Number(process.env.WHITTLE_CACHE_MB || DEFAULT_CAP_MEGABYTES);
  if (!(megabytes >= 0))
    throw new UserError(`WHITTLE_CACHE_MB is "${process.env.WHITTLE_CACHE_MB}". Set it to a number of megabytes.`);
  return megabytes * 2 ** 20;
}

/** Deletes the compiles that were used longest ago until the rest fit. Each module's best size stays. */
export function pruneCache(folder: string, capBytes: number): void {
  if (!statSync(folder, { throwIfNoEntry: false })) return;
  const entries = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(ENTRY_SUFFIX))
    .flatMap((name) => {
      const file = path.join(folder, name);
      const stats = statSync(file, { throwIfNoEntry: false });
      return stats ? [{ file, bytes: stats.size, usedAt: stats.mtimeMs }] : [];
    });
  for (const { file } of beyondCap(entries, capBytes)) rmSync(file, { force: true });
}

/** Those that were used longest ago, without which the rest fit. */
export function beyondCap<T extends { bytes: number; usedAt: number }>(files: T[], capBytes: number): T[] {
  let kept = 0;
  return files.toSorted((a, b) => b.usedAt - a.usedAt).filter(({ bytes }) => (kept += bytes) > capBytes);
}
