import { rmSync } from 'node:fs';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { withoutFlags } from '../corpus/flags';
import { filesReadFor } from '../corpus/input-flags';
import { stampOf } from '../file-identity';
import { ALLOCATOR_OPTIONS } from '../policy/choices';
import type { RolloutJob } from './job';

const MAX_KEPT = 500;

/**
 * Modules that have been through LLVM's optimizer. A register allocation policy has no say in that part, which takes
 * over half of a compile, so it is done once.
 */
export class OptimizedModules {
  private readonly files = new LRUCache<string, string>({
    max: MAX_KEPT,
    dispose: (file) => rmSync(file, { force: true }),
  });
  private written = 0;

  constructor(
    private readonly folder: string,
    private readonly runClang: (job: RolloutJob, args: string[]) => Promise<boolean>,
  ) {}

  /** The arguments that name the job's input and skip the optimizer. Undefined when it must be compiled whole. */
  async inputFor(job: RolloutJob): Promise<string[] | undefined> {
    const { flags, thinltoIndex } = job.module;
    if (thinltoIndex || !flags.includes('-emit-obj')) return undefined;
    const key = JSON.stringify([
      withoutFlags(flags, (word) => ALLOCATOR_OPTIONS.includes(word)),
      [job.compiler.path, ...filesReadFor(job.module)].map(stampOf),
    ]);
    const file = this.files.get(key) ?? (await this.optimize(job));
    if (file === undefined) return undefined;
    this.files.set(key, file);
    return ['-disable-llvm-passes', '-x', 'ir', file];
  }

  private async optimize(job: RolloutJob): Promise<string | undefined> {
    const file = path.join(this.folder, `optimized-${this.written++}.bc`);
    const flags = job.module.flags.map((flag) => (flag === '-emit-obj' ? '-emit-llvm-bc' : flag));
    // The order of a value's uses steers code generation, and bitcode forgets it unless asked.
    return (await this.runClang(job, [...flags, '-emit-llvm-uselists', '-x', 'ir', job.module.bitcode, '-o', file]))
      ? file
      : undefined;
  }
}
