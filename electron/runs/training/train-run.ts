import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { messageOf, UserError } from '../../../shared/errors';
import type { RunConfig } from '../../../shared/run-config';
import type { RunStatus, Split } from '../../../shared/run-records';
import type { TrainingModule } from '../../learners/learner';
import { requireRunConsent } from '../run-consent';
import type { RunFolder } from '../run-folder';
import { withWorkers, type Workers } from '../workers';
import { rewindTo } from './history';
import { RunProgress, type TrainingListener } from './progress';
import { writeResult } from './result';
import { RunCompiles } from './run-compiles';
import { loadState, type SavedState, saveState } from './saved-state';
import { setUpRun } from './setup';
import { Trainer, type Training } from './trainer';

const POLL_MS = 250;
const PAUSE = new Error('Paused.');
const STOP = new Error('Stopped.');

/**
 * Trains a run from its last finished step until it ends or is asked to pause or stop. `overrides` may change what
 * does not affect the weights, and how long the run goes on.
 */
export async function trainRun(
  run: RunFolder, overrides: Partial<Pick<RunConfig, 'clang' | 'jobs' | 'steps' | 'minutes'>>, listener: TrainingListener,
): Promise<RunStatus> {
  const stored = await run.config();
  await requireRunConsent({ ...stored, ...overrides });
  const unlock = await lockRun(run);
  try {
    const config = await run.amendConfig(stored, overrides);
    const state = await loadState(run);
    const history = await rewindTo(run, state?.step ?? -1);
    const progress = new RunProgress(config, (await run.status()).createdAt, history.at(-1), listener);
    progress.bestStep = state?.best.step;
    return await new RunSession(run, config, progress, state).toEnd();
  } finally {
    await unlock();
  }
}

/** One process's turn at a run. */
class RunSession {
  /** Aborts the work in hand: for a pause at any time, and for a stop only while training. */
  private interruption = new AbortController();
  private isTraining = true;

  constructor(
    private readonly run: RunFolder, private readonly config: RunConfig, private readonly progress: RunProgress, private state?: SavedState,
  ) {}

  async toEnd(): Promise<RunStatus> {
    await this.poll();
    const polling = new AbortController();
    const polled = this.pollUntil(polling.signal);
    const ending = await this.trainAndFinish().then(
      (): Partial<RunStatus> & Pick<RunStatus, 'state'> => ({ state: 'finished' }),
      (error: unknown) => (error === PAUSE ? { state: 'paused' as const } : { state: 'failed' as const, error: messageOf(error) }),
    );
    polling.abort();
    await polled;
    await this.run.clearRequest();
    const status = { ...this.progress.status(ending.state), ...ending };
    await this.run.writeStatus(status);
    return status;
  }

  private async trainAndFinish(): Promise<void> {
    try {
      await this.withTraining(async (training, testModules) => {
        const trainer = new Trainer(training);
        this.state ??= await trainer.warmStart();
        while (this.progress.hasRoomForStep) {
          this.interruption.signal.throwIfAborted();
          this.state = await trainer.step(this.state);
        }
        this.interruption.signal.throwIfAborted();
        await this.finish(training, testModules, this.state);
      });
    } catch (error) {
      if (error !== STOP) throw error;
      const { state } = this;
      if (!state) throw new UserError('Stopped before the warm start ended, so there is no policy yet. Resume the run to get one.');
      // The step in hand was dropped with its workers, so the run finishes on new ones.
      this.interruption = new AbortController();
      this.isTraining = false;
      await rewindTo(this.run, state.step);
      await this.withTraining((training, testModules) => this.finish(training, testModules, state));
    }
  }

  private async finish(training: Training, testModules: () => Promise<TrainingModule[]>, state: SavedState): Promise<void> {
    this.isTraining = false;
    this.progress.begin('Measuring the result');
    const { best } = state.isCheckpoint ? state : await new Trainer(training).checkpoint(state.step, state.policy, state.best);
    await saveState(this.run, { ...state, best, isCheckpoint: true });
    this.progress.bestStep = best.step;
    await writeResult(training, await testModules(), best.step);
  }

  private withTraining(work: (training: Training, testModules: () => Promise<TrainingModule[]>) => Promise<void>): Promise<void> {
    const { run, config, progress } = this;
    return withWorkers({ ...config, reproducerFolder: run.file('reproducers') }, this.interruption.signal, async (workers: Workers) => {
      const { modules } = await setUpRun(run, config, workers.settings.compiler);
      const compiles = new RunCompiles(run, workers, progress, this.state?.smallest ?? {});
      compiles.step = this.state?.step ?? 0;
      const baselined = (split: Split): Promise<TrainingModule[]> => compiles.withBaselines(modules.filter((module) => module.split === split));
      progress.begin("Compiling with LLVM's heuristic");
      const [train, validation] = await Promise.all([baselined('train'), baselined('validation')]);
      if (train.length === 0) {
        const [first] = await run.failures();
        throw new UserError(`No training module compiles. Check the corpus and the compiler.\n${first.name}: ${first.reason}\n${first.stderr}`);
      }
      await work({ run, config, workers, compiles, progress, train, validation }, () => baselined('test'));
    });
  }

  private async pollUntil(done: AbortSignal): Promise<void> {
    try {
      while (await sleep(POLL_MS, true, { signal: done })) await this.poll();
    } catch (error) {
      if (!done.aborted) this.interruption.abort(error);
    }
  }

  private async poll(): Promise<void> {
    const request = await this.run.pendingRequest();
    if (request === 'pause') this.interruption.abort(PAUSE);
    else if (this.isTraining && (request === 'stop' || this.progress.isOutOfTime)) this.interruption.abort(STOP);
    const status = this.progress.status('running');
    await this.run.writeStatus(status);
    this.progress.listener.onStatus?.(status);
  }
}

/** The lock of a process that was killed goes stale in ten seconds, and is waited for. */
async function lockRun(run: RunFolder): Promise<() => Promise<void>> {
  const { state, pid } = await run.status();
  const busy = new UserError(`Another process${pid ? ` (${pid})` : ''} is training ${run.root}. Pause it there first.`);
  const options = { lockfilePath: run.file('lock'), stale: 10_000, onCompromised: (): void => undefined };
  if (state === 'running' && await lockfile.check(run.root, options)) throw busy;
  return lockfile.lock(run.root, { ...options, retries: { retries: 44, factor: 1, minTimeout: 250 } }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ELOCKED' ? busy : error;
  });
}
