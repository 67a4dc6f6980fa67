import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { Backlog, Task } from './backlog';
import { HEARTBEAT_MS, type Message, type Offer, readMessage } from './protocol';
import type { JobSerializer, OutgoingJob } from './serialized-job';
import { MESSAGES_AT_ONCE, type Session } from './session';
import type { WorkerRegistry } from './worker-registry';

/** Redis holds this many jobs, and a few more for each compile that the workers run at a time. The rest wait here. */
const QUEUED_BASE = 256;
const QUEUED_PER_JOB = 4;
const ADDED_AT_ONCE = 256;
/** While many jobs are out nobody waits on one answer, and answers cost far less when they are read together. */
const GATHER = { aboveJobs: 64, milliseconds: 10 };
const LAST_PRIORITY = 2 ** 21 - 1;

export type Answer = Extract<Message, { kind: 'done' | 'failed' }>;

export interface DispatchHost<T extends Task> {
  backlog: Backlog<T>;
  serializer: JobSerializer;
  registry: WorkerRegistry;
  offer: Offer;
  /** Without an answer, the task cannot be sent. */
  settle: (task: T, answer?: Answer) => void;
}

/** Moves tasks from the backlog through one session. A rollout is a pure function, so one that is done twice does no harm. */
export class Dispatcher<T extends Task> {
  /** The oldest first. */
  private readonly sent = new Map<number, { task: T; outgoing?: OutgoingJob; jobId?: string }>();
  private readonly uploads = new Set<string>();
  private readonly ending = new AbortController();
  private jobsAdded = 0;
  private timesInboxEmptied = 0;
  private isSending = false;
  private hasAdded = false;

  constructor(
    private readonly session: Session,
    private readonly host: DispatchHost<T>,
  ) {}

  get pending(): number {
    return this.sent.size;
  }

  /** Whether Redis has taken jobs, and nothing has failed since. */
  get isSound(): boolean {
    return this.hasAdded && !this.isOver;
  }

  /** Throws when the session fails or `signal` aborts. By then the unfinished tasks are back in the backlog. */
  async run(signal: AbortSignal): Promise<never> {
    const { backlog } = this.host;
    const stop = (): void => this.ending.abort(signal.reason);
    signal.throwIfAborted();
    signal.addEventListener('abort', stop);
    const ended = new Promise((resolve) => this.ending.signal.addEventListener('abort', resolve));
    backlog.onAdd = () => this.wake();
    this.watch(this.listen());
    this.watch(this.keepUp());
    this.wake();
    await ended;
    signal.removeEventListener('abort', stop);
    backlog.onAdd = undefined;
    for (const id of this.sent.keys()) this.takeBack(id);
    throw this.ending.signal.reason;
  }

  private get isOver(): boolean {
    return this.ending.signal.aborted;
  }

  private get room(): number {
    return QUEUED_BASE + QUEUED_PER_JOB * this.host.registry.jobs - this.sent.size;
  }

  private watch(work: Promise<void>): void {
    work.catch((error: unknown) => this.ending.abort(error));
  }

  private wake(): void {
    // A queue that is nearly full is topped up later, in one batch.
    if (this.isSending || this.host.backlog.size === 0 || this.room < QUEUED_BASE / 4) return;
    this.isSending = true;
    this.watch(this.sendBatch());
  }

  private async sendBatch(): Promise<void> {
    const { backlog, serializer, settle } = this.host;
    // Tasks that are queued together start in order of priority.
    await setImmediate();
    if (this.isOver) return;
    const entries = await Promise.all(
      backlog.take(Math.min(this.room, ADDED_AT_ONCE)).map(async (task) => {
        this.sent.set(task.id, { task });
        const outgoing = await serializer.serialize(task.id, task.job).catch(() => undefined);
        if (!outgoing && this.sent.delete(task.id)) settle(task);
        return outgoing ? [{ task, outgoing, jobId: `r${this.jobsAdded++}` }] : [];
      }),
    );
    if (this.isOver) return;
    const jobs = entries.flat().flatMap((entry) => {
      const { task, outgoing, jobId } = entry;
      if (!this.sent.has(task.id)) return [];
      this.sent.set(task.id, entry);
      if (outgoing.policy && !this.session.hasBlob(outgoing.policy.hash))
        this.watch(this.session.putBlob(outgoing.policy));
      return { id: jobId, data: outgoing.data, priority: queuePriority(task.priority) };
    });
    await this.session.add(jobs);
    this.hasAdded = true;
    this.isSending = false;
    this.wake();
  }

  private async listen(): Promise<void> {
    while (!this.isOver) {
      const batch = await this.session.receive();
      if (batch.length < MESSAGES_AT_ONCE) this.timesInboxEmptied++;
      for (const bytes of batch) {
        const message = readMessage(bytes);
        if (message && !this.isOver) this.handle(message);
      }
      this.wake();
      if (batch.length < MESSAGES_AT_ONCE && this.sent.size > GATHER.aboveJobs) await sleep(GATHER.milliseconds);
    }
  }

  private handle(message: Message): void {
    this.host.registry.hear(message);
    const entry = 'task' in message ? this.sent.get(message.task) : undefined;
    if (!entry) return;
    if (message.kind === 'returned') this.takeBack(message.task);
    if (message.kind === 'needs' && entry.outgoing) this.watch(this.supply(entry.outgoing, message.hash));
    if (message.kind === 'done' || message.kind === 'failed') {
      this.sent.delete(message.task);
      this.host.settle(entry.task, message);
    }
  }

  private async supply(outgoing: OutgoingJob, hash: string): Promise<void> {
    if (this.uploads.has(hash) || this.session.isBlobFresh(hash)) return;
    this.uploads.add(hash);
    const blob = await this.host.serializer.read(outgoing, hash);
    if (blob && !this.isOver) await this.session.putBlob(blob);
    this.uploads.delete(hash);
  }

  /** BullMQ brings back the jobs of a dead worker. This finds those that Redis has dropped, which end up the oldest. */
  private async keepUp(): Promise<void> {
    let missing = { jobId: '', since: 0 };
    while (await sleep(HEARTBEAT_MS, true, { signal: this.ending.signal })) {
      await this.session.renew(this.host.offer);
      await this.session.trimBlobs();
      const [oldest] = this.sent.values();
      if (!oldest?.jobId || (await this.session.hasJob(oldest.jobId))) continue;
      if (missing.jobId !== oldest.jobId) missing = { jobId: oldest.jobId, since: this.timesInboxEmptied };
      // A finished job's answer is in the inbox before the job is gone, but a read that was under way may have missed it.
      if (this.timesInboxEmptied >= missing.since + 2) throw new Error('it has lost a job');
    }
  }

  private takeBack(id: number): void {
    const entry = this.sent.get(id);
    this.sent.delete(id);
    if (entry) this.host.backlog.add(entry.task);
  }
}

/** A priority is a size in bytes, or minus one over it. Either way, sizes that differ by a thousandth keep their order. */
function queuePriority(priority: number): number {
  const rank = (size: number): number => Math.min(50_000, Math.round(1000 * Math.log(Math.max(1, size))));
  return priority < 0 ? LAST_PRIORITY - rank(-1 / priority) : 50_001 - rank(priority);
}
