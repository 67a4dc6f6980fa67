import { randomBytes } from 'node:crypto';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import type { RedisServer } from '../../../shared/redis-url';
import { sum } from '../../../shared/statistics';
import { connect, repliesOf } from './connection';
import { KEY_PREFIX, keys, type Offer, SESSIONS_KEY } from './protocol';
import type { Blob } from './serialized-job';
import { liveOffers, removeSession } from './sessions';

/** How long a killed coordinator's keys outlive it. */
const OFFER_SECONDS = 20;
const LISTEN_SECONDS = 1;
export const MESSAGES_AT_ONCE = 128;
/** Files and policies stay in Redis up to this size. A worker that comes too late for one asks again. */
const BLOB_CAP_BYTES = 64 * 2 ** 20;
/** Even over the cap, a blob stays long enough to be fetched. */
const BLOB_GRACE_MS = 3000;

export interface QueuedJob {
  id: string;
  data: string;
  /** BullMQ's: 1 goes first. */
  priority: number;
}

/** A coordinator's keys in Redis. After any error they are given up, and a new session is opened. */
export class Session {
  readonly id = randomBytes(8).toString('hex');
  private readonly queue: Queue;
  /** The oldest first. */
  private readonly blobs = new Map<string, { bytes: number; sentAt: number }>();

  private constructor(
    private readonly redis: Redis,
    private readonly listener: Redis,
  ) {
    this.queue = new Queue(this.id, {
      connection: redis,
      prefix: KEY_PREFIX,
      streams: { events: { maxLen: 100 } },
      // To BullMQ a job fails only when its worker could not send the answer.
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true, attempts: 10 },
    });
    // The command that it concerns fails too.
    this.queue.on('error', () => undefined);
  }

  /** Also clears away `earlier` sessions of this run, and those of coordinators that have died. */
  static async open(server: RedisServer, offer: Offer, earlier: string[], signal: AbortSignal): Promise<Session> {
    const redis = await connect(server, signal);
    let session: Session | undefined;
    try {
      session = new Session(redis, await connect(server, signal));
      for (const id of earlier) await removeSession(redis, id);
      await liveOffers(redis);
      const { id } = session;
      const offering = redis.multi().set(keys.offer(id), JSON.stringify(offer), 'EX', OFFER_SECONDS);
      repliesOf(await offering.sadd(SESSIONS_KEY, id).exec());
      await session.queue.waitUntilReady();
      return session;
    } catch (error) {
      redis.disconnect();
      session?.drop();
      throw error;
    }
  }

  async renew(offer: Offer): Promise<void> {
    const renewal = this.redis.pipeline().set(keys.offer(this.id), JSON.stringify(offer), 'EX', OFFER_SECONDS, 'XX');
    const replies = repliesOf(await renewal.sismember(SESSIONS_KEY, this.id).exec());
    if (!replies.every(Boolean)) throw new Error("it has lost the run's queue");
  }

  async add(jobs: QueuedJob[]): Promise<void> {
    await this.queue.addBulk(
      jobs.map(({ id, data, priority }) => ({ name: 'rollout', data, opts: { jobId: id, priority } })),
    );
  }

  /** Whether a job is still waiting or at work. */
  async hasJob(id: string): Promise<boolean> {
    return (await this.redis.exists(this.queue.toKey(id))) > 0;
  }

  /** Waits up to a second for the workers' next messages. */
  async receive(): Promise<Buffer[]> {
    const inbox = keys.inbox(this.id);
    const popping = this.listener.pipeline().blpopBuffer(inbox, LISTEN_SECONDS).lpopBuffer(inbox, MESSAGES_AT_ONCE);
    const [first, rest] = repliesOf(await popping.exec()) as [Buffer[] | null, Buffer[] | null];
    return [...(first?.slice(1) ?? []), ...(rest ?? [])];
  }

  hasBlob(hash: string): boolean {
    return this.blobs.has(hash);
  }

  /** Whether a worker that lacks this blob may simply have asked before it arrived. */
  isBlobFresh(hash: string): boolean {
    return performance.now() - (this.blobs.get(hash)?.sentAt ?? -Infinity) < BLOB_GRACE_MS;
  }

  async putBlob({ hash, bytes }: Blob): Promise<void> {
    this.blobs.delete(hash);
    const entry = { bytes: bytes.length, sentAt: Infinity };
    this.blobs.set(hash, entry);
    await this.redis.set(keys.blob(this.id, hash), bytes);
    entry.sentAt = performance.now();
  }

  async trimBlobs(): Promise<void> {
    const old: string[] = [];
    let kept = sum(Array.from(this.blobs.values(), ({ bytes }) => bytes));
    for (const [hash, { bytes }] of this.blobs) {
      if (kept <= BLOB_CAP_BYTES || this.isBlobFresh(hash)) break;
      kept -= bytes;
      this.blobs.delete(hash);
      old.push(keys.blob(this.id, hash));
    }
    if (old.length > 0) await this.redis.unlink(old);
  }

  remove(): Promise<void> {
    return removeSession(this.redis, this.id);
  }

  drop(): void {
    this.redis.disconnect();
    this.listener.disconnect();
  }
}
