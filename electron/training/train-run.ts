import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../../shared/errors';
import { workOf } from '../../shared/measured-sample';
import { checkRewardCommand } from '../../shared/reward-command';
import type { RunConfig } from '../../shared/run-config';
import type { RunStatus } from '../../shared/run-records';
import { sum } from '../../shared/statistics';
import { findNamedCompiler } from '../compiler/named-compiler';
import type { CorpusModule } from '../corpus/module';
import { type BuildProgram, modulesTakingPolicy } from '../evaluation/recorded-build';
import { explainWriting } from '../files';
import { homePath } from '../paths';
import { InputChanged } from '../rollouts/input-watch';
import { withWorkers, type Workers } from '../rollouts/workers';
import { Baselines } from './baselines';
import { rewindTo } from './folder/history';
import { recover, requireCurrentState } from './folder/recovery';
import type { RunFolder, RunRequest } from './folder/run-folder';
import { RunLock } from './folder/run-lock';
import { loadState, type SavedState } from './folder/saved-state';
import { RunProgress, type TrainingListener } from './progress';
import { writeResult } from './result';
import { RewardSource } from './reward-source';
import { clusterOf } from './run-cluster';
import { RunCompiles } from './run-compiles';
import { requireRunConsent } from './run-consent';
import { type RunModule, sampleOf } from './run-modules';
import { noticeOf, RunPrograms } from './run-programs';
import { type PreparedRun, requireCompiler, setUpRun } from './setup';
import { Trainer, type Training } from './trainer';

const POLL_MS = 250;
const PAUSE = new Error('Paused.');
const STOP = new Error('Stopped.');

/** What a resumed run may change: what does not affect the weights, and how long it goes on. */
export type RunOverrides = Partial<Pick<RunConfig, 'clang' | 'jobs' | 'cache' | 'redis' | 'steps' | 'minutes'>>;
type Ending = Pick<RunStatus, 'state' | 'error'>;
type Prepared = PreparedRun & { baselines: Baselines };

/** Trains a run from its last finished step until it ends or is asked to pause or stop. */
export async function trainRun(
  run: RunFolder,
  overrides: RunOverrides,
  listener: TrainingListener,
): Promise<RunStatus> {
  await requireRunConsent({ ...(await run.config()), ...overrides });
  const before = await run.status();
  const lock = await RunLock.take(run.root);
  try {
    // A pause that the last process did not live to see would end this one at once.
    if (before.state !== 'queued' && (await run.pendingRequest()) === 'pause') await run.clearRequest();
    const config = { ...(await run.config()), ...overrides };
    const state = await loadState(run);
    await requireCurrentState(run, state);
    // Only the first release left `failed` out.
    if (state && !state.best.failed) listener.onNotice?.(earlierEstimateNotice(state.step));
    const progress = new RunProgress(config, before.createdAt, await recover(run, state, listener), listener);
    progress.bestStep = state?.best.step;
    return await new RunSession(run, lock, config, progress, state).toEnd(before);
  } finally {
    await lock.release();
  }
}

function earlierEstimateNotice(step: number): string {
  return (
    `The linked figures up to step ${step} are sizes after "ld.lld -r". Do not compare them with later ones, which estimate an executable. ` +
    'The best checkpoint is measured again before another competes with it.'
  );
}

/** One process's turn at a run. */
class RunSession {
  /** Aborts the work in hand: for a pause at any time, and for a stop only while training. */
  private interruption = new AbortController();
  private isTraining = true;

  constructor(
    private readonly run: RunFolder,
    private readonly lock: RunLock,
    private readonly config: RunConfig,
    private readonly progress: RunProgress,
    private state?: SavedState,
  ) {}

  async toEnd(before: RunStatus): Promise<RunStatus> {
    const polling = new AbortController();
    await this.poll();
    const polled = this.pollUntil(polling.signal);
    const ending = await this.trainAndFinish().then(
      (): Ending => ({ state: 'finished' }),
      (error: unknown): Ending =>
        error === PAUSE ? { state: 'paused' } : { state: 'failed', error: this.explain(error) },
    );
    polling.abort();
    await polled;
    const status = { ...this.progress.status(ending.state), ...ending, step: this.state?.step ?? -1 };
    // A finished run stays finished for as long as it has its result, whatever kept this process from adding to it.
    const staysFinished =
      before.state === 'finished' && ending.state !== 'finished' && existsSync(this.run.file('result.json'));
    try {
      await this.lock.freeReserve();
      await this.run.clearRequest();
      await this.run.writeStatus(staysFinished ? before : status);
    } catch (error) {
      if (!status.error) throw error;
    }
    return status;
  }

  private async trainAndFinish(): Promise<void> {
    const { run, config, progress } = this;
    checkRewardCommand(config);
    const found = await setUpRun(run, config, await findNamedCompiler(config.clang));
    const prepared = { ...found, baselines: new Baselines(found.inputs) };
    // Only now, so that a compiler that was refused is not stored.
    await run.storeConfig(config);
    const notice = this.state ? undefined : noticeOf(config, found.build);
    if (notice) progress.listener.onNotice?.(notice);
    progress.finalWork = sum(finalCompiles(found.modules, found.build).map(workOf));
    try {
      await this.withTraining(prepared, async (training) => {
        const trainer = new Trainer(training);
        this.state ??= await trainer.warmStart();
        await this.finish(training, await this.train(trainer, this.state));
      });
    } catch (error) {
      if (error !== STOP) throw error;
      const { state } = this;
      if (!state)
        throw new UserError(
          'Stopped before the warm start ended, so there is no policy yet. Resume the run to get one.',
        );
      // The step in hand was dropped with its workers, so the run finishes on new ones.
      this.interruption = new AbortController();
      this.isTraining = false;
      await rewindTo(run, state.step);
      await this.withTraining(prepared, (training) => this.finish(training, state));
    }
  }

  private async train(trainer: Trainer, from: SavedState): Promise<SavedState> {
    let state = from;
    while (this.progress.hasRoomForStep) {
      this.interruption.signal.throwIfAborted();
      // A finished run that is extended gets a new result.
      await rm(this.run.file('result.json'), { force: true });
      state = this.state = await trainer.step(state);
    }
    this.interruption.signal.throwIfAborted();
    return state;
  }

  private async finish(training: Training, last: SavedState): Promise<void> {
    this.isTraining = false;
    this.progress.beginFinal(
      finalCompiles(training.modules, training.programs?.sizes.programs).length +
        (last.isCheckpoint ? 0 : sampleOf(training.modules, 'validation').length),
    );
    const { best } = await new Trainer(training).finish(last);
    this.progress.bestStep = best.step;
    await writeResult(training, best.step);
  }

  private withTraining(
    { setup, modules, build, files, baselines }: Prepared,
    work: (training: Training) => Promise<void>,
  ): Promise<void> {
    const { run, config, progress } = this;
    const options = {
      ...config,
      files,
      reproducerFolder: run.file('reproducers'),
      cluster: clusterOf(run, config.redis, progress),
    };
    return withWorkers(options, this.interruption.signal, async (workers: Workers) => {
      requireCompiler(setup, workers.settings.compiler);
      const compiles = new RunCompiles(run, workers, progress, baselines, this.state, await run.failures());
      compiles.cachesObjects = setup.chosenOn === 'programs';
      const programs = build.length > 0 ? new RunPrograms(build, { config, workers, compiles, modules }) : undefined;
      const rewards = new RewardSource({ config, workers, compiles, modules, setup, programs });
      await work({ run, config, workers, compiles, progress, rewards, setup, modules, programs });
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

/** A module for each compile of the result: one with the policy, and for a test module its baseline too. A program takes all of its own. */
function finalCompiles(modules: RunModule[], build: readonly BuildProgram[] = []): CorpusModule[] {
  const sampled = modules.filter(({ unsampled }) => !unsampled);
  const byId = new Map([...sampled, ...modulesTakingPolicy(build)].map((module) => [module.id, module]));
  return [...byId.values(), ...sampleOf(modules, 'test')];
}
