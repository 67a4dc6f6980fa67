import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../shared/errors';
import type { RunConfig } from '../../shared/run-config';
import type { RunStatus } from '../../shared/run-records';
import { explainWriting } from '../files';
import { homePath } from '../paths';
import { type FileWatch, InputChanged } from '../rollouts/input-watch';
import { withWorkers, type Workers } from '../rollouts/workers';
import type { RunFolder, RunRequest } from './folder/run-folder';
import type { RunLock } from './folder/run-lock';
import type { RunProgress } from './progress';
import { clusterOf } from './run-cluster';

const POLL_MS = 250;
const PAUSE = new Error('Paused.');
const STOP = new Error('Stopped.');

type Ending = Pick<RunStatus, 'state' | 'error'>;

/** What a session runs: the training of a network, or a search. */
export interface Course {
  /** The last finished step, or -1. */
  readonly step: number;
  readonly hasResult: boolean;
  toEnd(): Promise<void>;
}

/** One process's turn at a run. It keeps the status, and hears requests to pause and stop. */
export class RunSession {
  /** Aborts the work in hand: for a pause at any time, and for a stop only while training. */
  private interruption = new AbortController();
  private isTraining = true;

  constructor(
    readonly run: RunFolder,
    private readonly lock: RunLock,
    readonly config: RunConfig,
    readonly progress: RunProgress,
  ) {}

  async follow(course: Course, before: RunStatus): Promise<RunStatus> {
    const polling = new AbortController();
    await this.poll();
    const polled = this.pollUntil(polling.signal);
    const ending = await course.toEnd().then(
      (): Ending => ({ state: 'finished' }),
      (error: unknown): Ending =>
        error === PAUSE ? { state: 'paused' } : { state: 'failed', error: this.explain(error) },
    );
    polling.abort();
    await polled;
    const status = { ...this.progress.status(ending.state), ...ending, step: course.step };
    // A finished run stays finished for as long as it has its result, whatever kept this process from adding to it.
    const staysFinished = before.state === 'finished' && ending.state !== 'finished' && course.hasResult;
    try {
      await this.lock.freeReserve();
      await this.run.clearRequest();
      await this.run.writeStatus(staysFinished ? before : status);
    } catch (error) {
      if (!status.error) throw error;
    }
    return status;
  }

  /** Whether another step fits. Throws on a request to pause or stop. */
  get goesOn(): boolean {
    this.interruption.signal.throwIfAborted();
    return this.progress.hasRoomForStep;
  }

  /** From here on, a request to stop changes nothing. */
  beginFinal(compiles: number): void {
    this.isTraining = false;
    this.progress.beginFinal(compiles);
  }

  /** A stop drops the step in hand with its workers, so `afterStop` must finish the run on new ones. */
  async unlessStopped(work: () => Promise<void>, afterStop: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (error !== STOP) throw error;
      this.interruption = new AbortController();
      this.isTraining = false;
      await afterStop();
    }
  }

  withWorkers(files: FileWatch, work: (workers: Workers) => Promise<void>): Promise<void> {
    const { run, config, progress } = this;
    const cluster = clusterOf(run, config.redis, progress);
    const options = { ...config, files, reproducerFolder: run.file('reproducers'), cluster };
    return withWorkers(options, this.interruption.signal, work);
  }

  private async pollUntil(done: AbortSignal): Promise<void> {
    try {
      while (await sleep(POLL_MS, true, { signal: done })) await this.poll();
    } catch (error) {
      if (!done.aborted) this.interruption.abort(error);
    }
  }

  private async poll(): Promise<void> {
    const { listener } = this.progress;
    const requests: (RunRequest | undefined)[] = [listener.request?.(), await this.run.pendingRequest()];
    if (requests.includes('pause')) this.interruption.abort(PAUSE);
    else if (this.isTraining && (requests.includes('stop') || this.progress.isOutOfTime)) this.interruption.abort(STOP);
    const status = this.progress.status('running');
    await this.lock.renew();
    await this.run.writeStatus(status);
    listener.onStatus?.(status);
  }

  /** A failed `write` does not name its file, which may be the run's, the cache's or a scratch file. */
  private explain(error: unknown): string {
    if (error instanceof InputChanged) {
      return `${error.message} The finished steps are intact. Restore it and resume, or start a new run from a checkpoint with --initial-policy.`;
    }
    const place = /'(\/.*?)'/.exec(messageOf(error))?.[1] ?? `to ${this.run.root}, ${homePath('cache')} or ${tmpdir()}`;
    return messageOf(explainWriting(error, place));
  }
}
