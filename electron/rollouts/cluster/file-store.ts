import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { ifPresent } from '../../files';
import { hashOf } from './protocol';

type Fetch = (hash: string) => Promise<Uint8Array>;

/** A worker's copies of modules, indexes and profiles, named by their hashes. Workers on one machine may share the folder. */
export class FileStore {
  /** When this process last used each file whose content it has checked. */
  private readonly usedAt = new Map<string, number>();
  private readonly users = new Map<string, number>();
  private readonly arriving = new Map<string, Promise<void>>();
  private bytesSincePrune = Infinity;

  constructor(private readonly folder: string, private readonly capBytes: number) {}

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

  private async ensure(hash: string, fetch: Fetch): Promise<void> {
    // Another job's fetch may fail for a reason of its own, such as the end of its run.
    while (this.arriving.has(hash)) await this.arriving.get(hash)?.catch(() => undefined);
    if (!this.usedAt.has(hash) || !existsSync(this.pathOf(hash))) {
      const arrival = this.checkOrFetch(hash, fetch).finally(() => this.arriving.delete(hash));
      this.arriving.set(hash, arrival);
      await arrival;
    }
    this.usedAt.set(hash, Date.now());
  }

  private async checkOrFetch(hash: string, fetch: Fetch): Promise<void> {
    const file = this.pathOf(hash);
    const stored = await ifPresent(readFile(file));
    if (stored && hashOf(stored) === hash) return utimes(file, new Date(), new Date());
    const bytes = await fetch(hash);
    const draft = `${file}.${randomUUID()}`;
    await mkdir(this.folder, { recursive: true });
    try {
      await writeFile(draft, bytes);
      await rename(draft, file);
    } finally {
      await rm(draft, { force: true });
    }
    this.bytesSincePrune += bytes.length;
  }

  /** Deletes the files that were used longest ago until the rest fit. */
  private async prune(): Promise<void> {
    this.bytesSincePrune = 0;
    const files = await Promise.all((await ifPresent(readdir(this.folder)) ?? []).map(async (hash) => {
      const stats = await ifPresent(stat(this.pathOf(hash)));
      return { hash, bytes: stats?.size ?? 0, usedAt: this.usedAt.get(hash) ?? stats?.mtimeMs ?? 0 };
    }));
    let kept = 0;
    for (const { hash, bytes } of files.sort((a, b) => b.usedAt - a.usedAt)) {
      kept += bytes;
      if (kept <= this.capBytes || this.users.has(path.parse(hash).name)) continue;
      this.usedAt.delete(hash);
      rmSync(this.pathOf(hash), { force: true });
    }
  }
}
