import { existsSync, rmSync } from 'node:fs';
import { readFile, stat, utimes } from 'node:fs/promises';
import path from 'node:path';
import { ifPresent, namesIn, targetOfDraft, writeWhole } from '../../files';
import { inTurn } from '../../in-turn';
import { beyondCap } from '../cache-pruning';
import { hashOf } from './protocol';

type Fetch = (hash: string) => Promise<Uint8Array>;

/** A worker's copies of modules, indexes and profiles, named by their hashes. Workers on one machine may share the folder. */
export class FileStore {
  /** When this process last used each file whose content it has checked. */
  private readonly usedAt = new Map<string, number>();
  private readonly users = new Map<string, number>();
  private bytesSincePrune = Infinity;

  constructor(
    private readonly folder: string,
    private readonly capBytes: number,
  ) {}

  readonly pathOf = (hash: string): string => path.join(this.folder, hash);

  /** Runs `work` with the files in place. They stay until it ends, even if they alone exceed the cap. */
  async withFiles<T>(hashes: string[], fetch: Fetch, work: () => Promise<T>): Promise<T> {
    for (const hash of hashes) this.users.set(hash, (this.users.get(hash) ?? 0) + 1);
    try {
      await Promise.all(hashes.map((hash) => this.ensure(hash, fetch)));
      return await work();
    } finally {
      for (const hash of hashes) {
        const others = (this.users.get(hash) ?? 1) - 1;
        if (others > 0) this.users.set(hash, others);
        else this.users.delete(hash);
      }
      if (this.bytesSincePrune > this.capBytes / 10) await this.prune();
    }
  }

  private ensure(hash: string, fetch: Fetch): Promise<void> {
    // Each job takes its own turn, since another's fetch may fail for a reason such as the end of its run.
    return inTurn(`fetch ${hash}`, async () => {
      if (!this.usedAt.has(hash) || !existsSync(this.pathOf(hash))) await this.checkOrFetch(hash, fetch);
      this.usedAt.set(hash, Date.now());
    });
  }

  private async checkOrFetch(hash: string, fetch: Fetch): Promise<void> {
    const file = this.pathOf(hash);
    const stored = await ifPresent(readFile(file));
    if (stored && hashOf(stored) === hash) return utimes(file, new Date(), new Date());
    const bytes = await fetch(hash);
    await writeWhole(file, bytes);
    this.bytesSincePrune += bytes.length;
  }

  /** Deletes the files that were used longest ago until the rest fit. */
  private async prune(): Promise<void> {
    this.bytesSincePrune = 0;
    const files = await Promise.all(
      (await namesIn(this.folder)).map(async (hash) => {
        const stats = await ifPresent(stat(this.pathOf(hash)));
        return { hash, bytes: stats?.size ?? 0, usedAt: this.usedAt.get(hash) ?? stats?.mtimeMs ?? 0 };
      }),
    );
    for (const { hash } of beyondCap(files, this.capBytes)) {
      if (this.users.has(targetOfDraft(hash) ?? hash)) continue;
      this.usedAt.delete(hash);
      rmSync(this.pathOf(hash), { force: true });
    }
  }
}
