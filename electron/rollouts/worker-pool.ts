import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { parentPort, Worker } from 'node:worker_threads';
import { messageOf, UserError } from '../../shared/errors';
import { startCompanion } from '../compiler/subprocess';
import { distPath } from '../paths';
import { reap } from './reaper';

type TaskMap = Record<string, (input: never) => unknown>;
type Request = { name: string; input: unknown };
type Reply = { output: unknown } | { error: string; isUserError: boolean };

interface Task extends Request {
  priority: number;
  attempts: number;
  resolve: (output: never) => void;
  reject: (error: unknown) => void;
}

/** A task whose thread dies is given to a new thread, up to this many times in all. */
const MAX_ATTEMPTS = 3;
/** What the threads may fill between them before their first full garbage collection. */
const POOL_HEAP_MB = 256;

/** Runs the tasks of `dist/worker.js` on threads, the highest priority first. Each thread gets a scratch folder as its `workerData`. */
export class WorkerPool<Tasks extends TaskMap> {
  /** Made only after its watchdog has started, so that it is never left behind. */
  readonly scratch = path.resolve(tmpdir(), `whittle-${randomBytes(8).toString('hex')}`);
  private readonly endWatchdog = startCompanion(distPath('watchdog.js'), [this.scratch]);
  private readonly threads = new Map<Worker, Task | undefined>();
  /** In rising order of priority, the earliest of equals last. */
  private readonly waiting: Task[] = [];
  private threadsStarted = 0;
  private cancelled?: { reason: unknown };

  constructor(readonly size: number) {
    tuneV8(size);
    try {
      mkdirSync(this.scratch, { mode: 0o700 });
    } catch (error) {
      this.endWatchdog();
      throw new UserError(`Cannot make a scratch folder (${messageOf(error)}). Set TMPDIR to a folder that can be written.`);
    }
  }

  run<Name extends keyof Tasks & string>(
    name: Name, input: Parameters<Tasks[Name]>[0], priority = 0,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.cancelled) return reject(this.cancelled.reason);
      this.enqueue({ name, input, priority, attempts: 0, resolve, reject });
    });
  }

  /** Rejects every unfinished and future task. */
  cancel(reason: unknown): void {
    this.cancelled ??= { reason };
    for (const task of [...this.waiting.splice(0), ...this.threads.values()]) task?.reject(reason);
  }

  /** Leaves no thread, compiler or scratch file. */
  async close(): Promise<void> {
    this.cancel(new Error('The workers have stopped.'));
    await Promise.all(Array.from(this.threads.keys(), (thread) => thread.terminate()));
    reap(this.scratch);
    this.endWatchdog();
  }

  private enqueue(task: Task): void {
    const above = this.waiting.findIndex(({ priority }) => priority >= task.priority);
    this.waiting.splice(above < 0 ? this.waiting.length : above, 0, task);
    // Deferred, so that tasks queued together start in order of priority.
    queueMicrotask(() => this.dispatch());
  }

  private dispatch(): void {
    try {
      this.startWaiting();
    } catch (error) {
      this.cancel(error);
    }
  }

  private startWaiting(): void {
    while (this.waiting.length > 0) {
      const idle = [...this.threads].find(([, task]) => !task)?.[0];
      if (!idle && this.threads.size >= this.size) return;
      const thread = idle ?? this.startThread();
      const [task] = this.waiting.splice(-1);
      task.attempts++;
      this.threads.set(thread, task);
      thread.postMessage({ name: task.name, input: task.input } satisfies Request);
    }
  }

  private startThread(): Worker {
    const scratch = path.join(this.scratch, String(this.threadsStarted++));
    mkdirSync(scratch);
    let cause = 'it exited';
    // The advisor's pipes are opened as files and closed as sockets, which Node's tracking takes for a leak.
    const thread = new Worker(distPath('worker.js'), { workerData: scratch, trackUnmanagedFds: false });
    return thread
      .on('message', (reply: Reply) => {
        const task = this.threads.get(thread);
        this.threads.set(thread, undefined);
        this.dispatch();
        if ('output' in reply) task?.resolve(reply.output as never);
        else task?.reject(reply.isUserError ? new UserError(reply.error) : new Error(reply.error));
      })
      .on('error', (error) => (cause = error.message))
      .on('exit', () => {
        const task = this.threads.get(thread);
        this.threads.delete(thread);
        reap(scratch);
        if (!task || this.cancelled) return;
        if (task.attempts < MAX_ATTEMPTS) this.enqueue(task);
        else task.reject(new Error(`A worker thread died ${MAX_ATTEMPTS} times on one task: ${cause}`));
      });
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

/** The thread's side of the pool. */
export function serveTasks(tasks: TaskMap): void {
  const answer = async ({ name, input }: Request): Promise<Reply> => {
    try {
      return { output: await tasks[name](input as never) };
    } catch (error) {
      return { error: messageOf(error), isUserError: error instanceof UserError };
    }
  };
  parentPort?.on('message', (request: Request) => void answer(request).then((reply) => parentPort?.postMessage(reply)));
}
