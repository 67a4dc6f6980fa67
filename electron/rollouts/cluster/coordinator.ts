import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ClusterStatus, WorkerRow } from '../../../shared/cluster';
import { messageOf, UserError } from '../../../shared/errors';
import type { RedisServer } from '../../../shared/redis-url';
import type { Compiler } from '../../compiler/toolchain';
import type { RolloutJob, RolloutResult } from '../job';
import { Backlog, type Task } from './backlog';
import { Unreachable } from './connection';
import { type Answer, Dispatcher } from './dispatcher';
import { serverWithLogin } from './logins';
import { HEARTBEAT_MS, type Offer, setupWith } from './protocol';
import { JobSerializer } from './serialized-job';
import { Session } from './session';
import { WorkerRegistry } from './worker-registry';

const RETRY_MS = 500;
const CLEAN_UP_MS = 3000;

export interface CoordinatorOptions {
  redis: string;
  compiler: Compiler;
  /** Does a rollout on this machine. */
  runHere: (job: RolloutJob, priority: number) => Promise<RolloutResult>;
  /** Called about once a second, and never while an earlier call is unfinished. */
  onStatus?: (status: ClusterStatus) => Promise<void> | void;
}

interface PendingTask extends Task {
  resolve: (result: RolloutResult) => void;
  reject: (error: unknown) => void;
}

/** Has a run's rollouts done by remote workers. It holds every unfinished one itself, so Redis may lose anything. */
export class Coordinator {
  private readonly backlog = new Backlog<PendingTask>();
  private readonly serializer = new JobSerializer();
  private readonly registry = new WorkerRegistry();
  private readonly closing = new AbortController();
  private dispatcher?: Dispatcher<PendingTask>;
  private loops: Promise<void>[] = [];
  private tasksMade = 0;
  /** Why there is no session. */
  private outage?: string;

  private constructor(
    private readonly options: CoordinatorOptions,
    private readonly server: RedisServer,
    private readonly offer: Offer,
  ) {
    offer.refusals = this.registry.refusals;
  }

  /** Fails if Redis cannot be used now, which is most often a typo. Later outages are waited out. */
  static async start(options: CoordinatorOptions, signal: AbortSignal): Promise<Coordinator> {
    const server = await serverWithLogin(options.redis);
    const offer = { ...(await setupWith(options.compiler)), refusals: {} };
    const session = await Session.open(server, offer, [], signal).catch((error: unknown) => {
      signal.throwIfAborted();
      if (error instanceof UserError) throw error;
      throw new UserError(`Redis at ${server.address} cannot hold a queue: ${messageOf(error)}`);
    });
    const coordinator = new Coordinator(options, server, offer);
    coordinator.loops = [coordinator.dispatch(session), coordinator.report()].map((loop) =>
      loop.catch((error: unknown) => coordinator.cancel(error)),
    );
    return coordinator;
  }

  run(job: RolloutJob, priority: number): Promise<RolloutResult> {
    return new Promise((resolve, reject) => {
      this.closing.signal.throwIfAborted();
      this.backlog.add({ id: this.tasksMade++, job, priority, resolve, reject });
    });
  }

  /** Rejects every unfinished and future rollout. */
  cancel(reason: unknown): void {
    this.closing.abort(reason);
    this.rejectBacklog();
  }

  /** Leaves nothing in Redis, unless it is out of reach. */
  async close(): Promise<void> {
    this.cancel(new Error('The workers have stopped.'));
    await Promise.all(this.loops);
  }

  private rejectBacklog(): void {
    for (const task of this.backlog.take(this.backlog.size)) task.reject(this.closing.signal.reason);
  }

  private async dispatch(first: Session): Promise<void> {
    const { backlog, serializer, registry, offer } = this;
    const { signal } = this.closing;
    const settle = (task: PendingTask, answer?: Answer): void =>
      void this.resultOf(task, answer).then(task.resolve, task.reject);
    for (let session = first; ; session = await this.reopen(session.id)) {
      this.dispatcher = new Dispatcher(session, { backlog, serializer, registry, offer, settle });
      const failure = await this.dispatcher.run(signal).catch((error: unknown) => error);
      if (signal.aborted || failure instanceof UserError) {
        this.cancel(failure);
        await Promise.race([session.remove().catch(() => undefined), sleep(CLEAN_UP_MS, undefined, { ref: false })]);
        return session.drop();
      }
      session.drop();
      this.outage = messageOf(failure);
    }
  }

  private async reopen(earlier: string): Promise<Session> {
    const { signal } = this.closing;
    for (;;) {
      await sleep(RETRY_MS, undefined, { signal });
      try {
        return await Session.open(this.server, this.offer, [earlier], signal);
      } catch (error) {
        if (error instanceof UserError && !(error instanceof Unreachable)) throw error;
        this.outage = error instanceof Unreachable ? 'it cannot be reached' : messageOf(error);
      }
    }
  }

  /**
   * A failure on a worker may be that machine's fault, so it counts only if it happens here too. That keeps the weights
   * those of a local run, and gives a reproducer with this machine's paths.
   */
  private async resultOf({ job, priority }: Task, answer?: Answer): Promise<RolloutResult> {
    if (answer?.kind === 'done' && (job.keepObjectAt === undefined || answer.object)) {
      if (job.keepObjectAt !== undefined && answer.object) await writeFile(job.keepObjectAt, answer.object);
      return answer.result as RolloutResult;
    }
    const result = await this.options.runHere(job, priority);
    if (result.ok && answer?.kind === 'failed') this.registry.countFalseFailure(answer.worker, answer.reason);
    return result;
  }

  private async report(): Promise<void> {
    const { signal } = this.closing;
    do {
      await sleep(HEARTBEAT_MS, undefined, { signal }).catch(() => undefined);
      const workers = this.registry.survey();
      const pending = signal.aborted ? 0 : this.backlog.size + (this.dispatcher?.pending ?? 0);
      const waitingFor = pending > 0 ? this.obstacle(workers) : undefined;
      await this.options.onStatus?.({ version: 1, pending, waitingFor, workers });
    } while (!signal.aborted);
  }

  private obstacle(workers: WorkerRow[]): string | undefined {
    const { address } = this.server;
    // A session that fails again at once, as when Redis is full, does not end the outage.
    if (!this.dispatcher?.isSound && this.outage) return `Waiting for Redis at ${address}: ${this.outage}`;
    if (this.registry.jobs > 0) return undefined;
    const refused = workers.findLast(({ state }) => state === 'refused');
    if (refused) return `Waiting for a worker. ${refused.name} was turned away. ${refused.note}`;
    return `Waiting for a worker. Start one with: whittle worker --redis ${address}`;
  }
}
