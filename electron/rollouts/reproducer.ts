import { createHash } from 'node:crypto';
import { mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { shellQuote } from '../../shared/shell-quote';
import { encodeReplies } from '../compiler/advisor-protocol';
import { memoryLimiter } from '../compiler/subprocess';
import type { RolloutFailure, RolloutJob } from './job';
import type { Problem } from './problem';

const STDERR_KEPT = 20_000;
/** Zeros after the replies, so that a clang that gets further never reads an EOF, on which it spins. */
const REPLY_PADDING_BYTES = 1 << 23;

/** A crash or hang of clang. It costs one rollout. */
export class CompileFailure extends Error {
  constructor(readonly failure: Omit<RolloutFailure, 'ok' | 'compiles'>) {
    super(failure.reason);
  }

  static of({ compiler, memoryLimitMb }: RolloutJob, reason: string, stderr: string, args: string[]): CompileFailure {
    const reproducer = shellQuote([...memoryLimiter(memoryLimitMb), compiler.path, ...args]);
    return new CompileFailure({ reason, stderr: stderr.slice(0, STDERR_KEPT), reproducer });
  }
}

/** clang also reads replies from a regular file, so known decisions replay with no host. Gives the channel's `base` back. */
export function writeReplies(base: string, { decision }: Problem, actions: Float32Array): string {
  const replies = encodeReplies(decision, actions);
  mkdirSync(path.dirname(base), { recursive: true });
  writeFileSync(`${base}.in`, replies);
  truncateSync(`${base}.in`, replies.length + REPLY_PADDING_BYTES);
  return base;
}

export function reproducerPath({ module, reproducerFolder }: RolloutJob, cause: Float32Array | string): string {
  return path.join(
    reproducerFolder,
    createHash('sha256').update(module.bitcode).update(cause).digest('hex').slice(0, 16),
  );
}
