import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { mkdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, Worker } from 'bullmq';
import type { Redis, RedisOptions } from 'ioredis';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../../../shared/errors';
import type { RolloutJob, RolloutResult, RolloutSettings } from '../job';
import { decode, encode } from './codec';
import { repliesOf } from './connection';
import type { FileStore } from './file-store';
import { HEARTBEAT_MS, hashOf, KEY_PREFIX, keys, type Message } from './protocol';
import { filesOf, parseJob, type SerializedJob, deserializeJob } from './serialized-job';

/** A job whose worker has been silent this long goes to another. */
const LOCK_MS = 6000;
const POLICIES_KEPT = 32;
const FETCH_MS = 120_000;
const CLOSE_MS = 2000;
/** A message that comes after its session has ended is kept no longer than this. */
const INBOX_SECONDS = 60;

/** What a worker process brings to every run that it serves. */
export interface WorkerContext extends Pick<RolloutSettings, 'compiler' | 'cacheFolder'> {
  id: string;
  name: string;
  jobs: number;
  scratch: string;
  files: FileStore;
  run: (job: RolloutJob) => Promise<RolloutResult>;
  /** Why this worker will not run a command. */
  refusalOf: (flags: string[]) => string | undefined;
  log: (line: string) => void;
}

/** One worker's part in one session. */
export class WorkerSession {
  rollouts = 0;
  private refusal?: string;
  private queue?: Worker;
  private readonly leaving = new AbortController();
  /** By hash. A fetch's context is the task that needs the policy. */
  private readonly policies: LRUCache<string, object, number>;
  private stopped?: Promise<void>;

  constructor(
    private readonly session: string,
    private readonly redis: Redis,
    private readonly context: WorkerContext,
  ) {
    this.policies = new LRUCache({
      max: POLICIES_KEPT + context.jobs,
      ignoreFetchAbort: true,
      fetchMethod: async (hash, _stale, { context: task }) => decode(await this.fetch(hash, task)) as object,
    });
  }

  start(connection: RedisOptions): void {
    setMaxListeners(0, this.leaving.signal);
    this.queue = new Worker(this.session, (job: Job<string>) => this.process(job.data), {
      connection: { ...connection, retryStrategy: () => (this.leaving.signal.aborted ? null : HEARTBEAT_MS) },
      prefix: KEY_PREFIX,
      concurrency: this.context.jobs,
      lockDuration: LOCK_MS,
      lockRenewTime: LOCK_MS / 3,
      stalledInterval: HEARTBEAT_MS,
      runRetryDelay: HEARTBEAT_MS,
      // A wait for work holds the process open for this long after Redis has gone.
      drainDelay: HEARTBEAT_MS / 1000,
      // However often its workers are killed, a job must not fail for it.
      maxStalledCount: Number.MAX_SAFE_INTEGER,
    });
    // Jobs vanish when their run ends, and the coordinator sends again any that are lost before.
    this.queue.on('error', () => undefined);
    this.context.log(`Joined run ${this.session}.`);
  }

  async refuse(reason: string): Promise<void> {
    if (this.refusal !== undefined) return;
    this.refusal = reason;
    this.context.log(`Turned away from run ${this.session}. ${reason}`);
    await Promise.all([this.sendHeartbeat(), this.stop()]);
  }

  sendHeartbeat(): Promise<void> {
    const { id: worker, name, jobs } = this.context;
    return this.send({ kind: 'heartbeat', worker, name, jobs, refusal: this.refusal });
  }

  /** Hands back the jobs in hand, so that nobody waits for them. */
  async end(): Promise<void> {
    await this.stop();
    await this.send({ kind: 'left', worker: this.context.id });
    // BullMQ makes some of a queue's keys anew when it looks for work there.
    const leftovers = [keys.inbox(this.session), ...Object.values(this.queue?.keys ?? {})];
    if (!(await this.redis.exists(keys.offer(this.session)))) await this.redis.unlink(leftovers);
  }

  private stop(): Promise<void> {
    return (this.stopped ??= (async () => {
      // A graceful close would wait forever for a server that has gone, and cannot be forced once it has begun.
      const drained = this.queue?.pause().catch(() => undefined);
      this.leaving.abort();
      await Promise.race([drained, sleep(CLOSE_MS, undefined, { ref: false })]);
      void this.queue?.close(true);
    })());
  }

  private async process(data: string): Promise<void> {
    const serialized = parseJob(data);
    const from = { worker: this.context.id, task: serialized.task };
    const refusal = this.context.refusalOf(serialized.flags.split('\0'));
    if (refusal) this.refuse(refusal).catch(() => undefined);
    const message = await this.unlessLeaving(() => this.perform(serialized)).then(
      (outcome): Message => (outcome ? { kind: 'done', ...from, ...outcome } : { kind: 'returned', ...from }),
      (error: unknown): Message => ({
        kind: 'failed',
        ...from,
        reason: `${serialized.module.name}: ${messageOf(error)}`,
      }),
    );
    await this.send(message);
    if (message.kind === 'done') this.rollouts++;
    if (message.kind === 'failed') this.context.log(`Left to the coordinator: ${message.reason}`);
  }

  private unlessLeaving<T>(work: () => Promise<T>): Promise<T | undefined> {
    const { signal } = this.leaving;
    return new Promise((resolve, reject) => {
      const leave = (): void => resolve(undefined);
      if (signal.aborted) return leave();
      signal.addEventListener('abort', leave);
      work()
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', leave));
    });
  }

  private async perform(serialized: SerializedJob): Promise<{ result: RolloutResult; object?: Buffer<ArrayBuffer> }> {
    const { files, scratch, compiler, cacheFolder, run } = this.context;
    const folder = path.join(scratch, randomUUID());
    const places = {
      compiler,
      cacheFolder,
      reproducerFolder: folder,
      objectFile: path.join(folder, 'module.o'),
      pathOf: files.pathOf,
    };
    const policy = serialized.policy && (await this.policies.fetch(serialized.policy, { context: serialized.task }));
    return files.withFiles(
      filesOf(serialized),
      (hash) => this.fetch(hash, serialized.task),
      async () => {
        let result: RolloutResult | undefined;
        try {
          if (serialized.wantsObject) await mkdir(folder);
          result = await run(deserializeJob(serialized, policy, places));
          if (!result.ok) throw new Error(result.reason);
          return { result, object: serialized.wantsObject ? await readFile(places.objectFile) : undefined };
        } finally {
          if (serialized.wantsObject || !result?.ok) await rm(folder, { recursive: true, force: true });
        }
      },
    );
  }

  /** The coordinator uploads a file only when a worker lacks it. */
  private async fetch(hash: string, task: number): Promise<Buffer> {
    const start = performance.now();
    for (let askedAt = -Infinity, pause = 1; performance.now() - start < FETCH_MS; pause = Math.min(pause * 1.5, 200)) {
      const bytes = await this.redis.getBuffer(keys.blob(this.session, hash));
      if (bytes && hashOf(bytes) === hash) return bytes;
      if (performance.now() - askedAt > HEARTBEAT_MS) {
        askedAt = performance.now();
        await this.send({ kind: 'needs', worker: this.context.id, task, hash });
      }
      await sleep(pause, undefined, { signal: this.leaving.signal });
    }
    throw new Error('a file of the job did not arrive');
  }

  private async send(message: Message): Promise<void> {
    const inbox = keys.inbox(this.session);
    repliesOf(await this.redis.pipeline().rpush(inbox, encode(message)).expire(inbox, INBOX_SECONDS).exec());
  }
}
