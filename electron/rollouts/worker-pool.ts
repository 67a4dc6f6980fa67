import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import PQueue from 'p-queue';
import { Piscina } from 'piscina';
import { messageOf, UserError } from '../../shared/errors';
import { startCompanion } from '../compiler/subprocess';
import { distPath } from '../paths';
import { reap } from './reaper';
import type { Reply, Request, TaskMap } from './task';

/** A task whose thread dies is given to a new thread, up to this many times in all. */
const MAX_ATTEMPTS = 3;
/** What the threads may fill between them before their first full garbage collection. */
const POOL_HEAP_MB = 256;

/** Runs the tasks of `dist/tasks.js` on threads, the highest priority first. */
export class WorkerPool<Tasks extends TaskMap> {
  /** Made only after its watchdog has started, so that it is never left behind. */
  readonly scratch = path.resolve(tmpdir(), `whittle-${randomBytes(8).toString('hex')}`);
  private readonly endWatchdog = startCompanion(process.execPath, [distPath('watchdog.js'), this.scratch]);
  private readonly threads: Piscina<Request, Reply>;
  /** Piscina has no priorities, so it gets a task only when it has a thread for it. */
  private readonly queue: PQueue;
  private cancelled?: { reason: unknown; threadsEnded: Promise<void> };

  constructor(readonly size: number) {
    tuneV8(size);
    try {
      mkdirSync(this.scratch, { mode: 0o700 });
    } catch (error) {
      this.endWatchdog();
      throw new UserError(
        `Cannot make a scratch folder (${messageOf(error)}). Set TMPDIR to a folder that can be written.`,
      );
    }
    this.queue = new PQueue({ concurrency: size });
    this.threads = new Piscina({
      filename: distPath('tasks.js'),
      workerData: this.scratch,
      minThreads: 0,
      maxThreads: size,
      idleTimeout: Infinity,
      recordTiming: false,
      // The advisor's pipes are opened as files and closed as sockets, between tasks. Node's tracking takes that for a leak.
      atomics: 'disabled',
      trackUnmanagedFds: false,
    });
    this.threads.on('error', (error) => this.cancel(error));
    this.threads.on('workerCreate', ({ id }: { id: number }) => {
      this.threads.threads
        .find(({ threadId }) => threadId === id)
        ?.on('exit', () => reap(path.join(this.scratch, String(id))));
    });
  }

  async run<Name extends keyof Tasks & string>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    priority = 0,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    // Held for a moment, so that tasks queued together start in order of priority.
    if (!this.queue.isPaused) queueMicrotask(() => this.queue.start());
    this.queue.pause();
    const reply = await this.queue.add(() => this.attempt({ name, input }), { priority });
    if ('output' in reply) return reply.output as never;
    throw reply.isUserError ? new UserError(reply.error) : new Error(reply.error);
  }

  /** Rejects every unfinished and future task. */
  cancel(reason: unknown): void {
    this.cancelled ??= { reason, threadsEnded: this.threads.destroy() };
  }

  /** Leaves no thread, compiler or scratch file. */
  async close(): Promise<void> {
    this.cancel(new Error('The workers have stopped.'));
    await this.cancelled?.threadsEnded;
    reap(this.scratch);
    this.endWatchdog();
  }

  private async attempt(request: Request): Promise<Reply> {
    for (let attempts = 0, cause = ''; !this.cancelled; attempts++) {
      if (attempts === MAX_ATTEMPTS)
        throw new Error(`A worker thread died ${MAX_ATTEMPTS} times on one task: ${cause}`);
      try {
        return await this.threads.run(request);
      } catch (error) {
        cause = messageOf(error);
      }
    }
    throw this.cancelled.reason;
  }
}

/** Each of these gives 0.3 to 1% of a run's CPU time back to clang. */
function tuneV8(threads: number): void {
  // A thread keeps little, so V8 would give it a small heap, and collect all of it every few compiles.
  setFlagsFromString(`--initial-old-space-size=${Math.floor(POOL_HEAP_MB / Math.max(2, threads))}`);
  // Little is hot for long, so the optimizer costs more than it gains when it inlines as deep as it would.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
  // Every core has a compiler, so V8's helper threads only wait for each other, and contend for memory.
  setFlagsFromString('--no-parallel-scavenge');
  setFlagsFromString('--no-concurrent-recompilation');
}
