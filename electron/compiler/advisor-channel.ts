import path from 'node:path';
import { servePipes } from './advisor-pipes';
import type { Advisor } from './advisor-protocol';
import { attempt, type ProcessOptions, type ProcessOutcome, run } from './subprocess';

/** The pair of named pipes that clang asks its questions through. It serves one compile at a time. */
export class AdvisorChannel {
  /** `base` is what clang's `-...-interactive-channel-base` flag takes. */
  private constructor(readonly base: string) {}

  static async create(folder: string): Promise<AdvisorChannel> {
    const base = path.join(folder, 'advisor');
    await run('mkfifo', [`${base}.in`, `${base}.out`]);
    return new AdvisorChannel(base);
  }

  /** Runs a compiler whose arguments name this channel. If the advisor throws, the compiler is killed and the error rethrown. */
  serve(advisor: Advisor, program: string, args: readonly string[], options: ProcessOptions): Promise<ProcessOutcome> {
    return servePipes(this.base, advisor, (signal) => attempt(program, args, { ...options, signal }), options.signal);
  }
}
