import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../../../shared/errors';
import type { RunConfig } from '../../../shared/run-config';
import type { RunStatus, Split } from '../../../shared/run-records';
import { explainWriting } from '../../files';
import type { TrainingModule } from '../../learners/learner';
import { homePath } from '../../paths';
import { loadPolicy } from '../../policy/policy-file';
import { clusterOf } from '../run-cluster';
import { requireRunConsent } from '../run-consent';
import type { RunFolder, RunRequest } from '../run-folder';
import { RunLock } from '../run-lock';
import { withWorkers, type Workers } from '../workers';
import { rewindTo } from './history';
import { RunProgress, type TrainingListener } from './progress';
import { recover } from './recovery';
import { Referee } from './referee';
import { writeResult } from './result';
import { RunCompiles } from './run-compiles';
import { loadState, type SavedState, saveState } from './saved-state';
import { setUpRun } from './setup';
import { Trainer, type Training } from './trainer';

const POLL_MS = 250;
const PAUSE = new Error('Paused.');
const STOP = new Error('Stopped.');

/** What a resumed run may change: what does not affect the weights, and how long it goes on. */
export type RunOverrides = Partial<Pick<RunConfig, 'clang' | 'jobs' | 'redis' | 'steps' | 'minutes'>>;
type Ending = Pick<RunStatus, 'state' | 'error'>;
type TestModules = () => Promise<TrainingModule[]>;

/** Trains a run from its last finished step until it ends or is asked to pause or stop. */
export async function trainRun(run: RunFolder, overrides: RunOverrides, listener: TrainingListener): Promise<RunStatus> {
  await requireRunConsent({ ...await run.config(), ...overrides });
  const { state: stateBefore, createdAt } = await run.status();
  const lock = await RunLock.take(run.root);
  try {
    // A pause that the last process did not live to see would end this one at once.
    if (stateBefore !== 'queued' && await run.pendingRequest() === 'pause') await run.clearRequest();
    const config = { ...await run.config(), ...overrides };
    const state = await loadState(run);
    const progress = new RunProgress(config, createdAt, await recover(run, state, listener), listener);
    progress.bestStep = state?.best.step;
    return await new RunSession(run, lock, config, progress, state).toEnd();
  } finally {
    await lock.release();
  }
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

  async toEnd(): Promise<RunStatus> {
    const polling = new AbortController();
    await this.poll();
    const polled = this.pollUntil(polling.signal);
    const ending = await this.trainAndFinish().then(
      (): Ending => ({ state: 'finished' }),
      (error: unknown): Ending => (error === PAUSE ? { state: 'paused' } : { state: 'failed', error: this.explain(error) }),
    );
    polling.abort();
    await polled;
    const status = { ...this.progress.status(ending.state), ...ending, step: this.state?.step ?? -1 };
    try {
      await this.lock.freeReserve();
      await this.run.clearRequest();
      await this.run.writeStatus(status);
    } catch (error) {
      if (!status.error) throw error;
    }
    return status;
  }

  private async trainAndFinish(): Promise<void> {
    try {
      await this.withTraining(async (training, testModules) => {
        this.state ??= await new Trainer(training).warmStart();
        await this.finish(training, testModules, await this.train(training, this.state));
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

  private async train(training: Training, from: SavedState): Promise<SavedState> {
    // A finished run that is extended gets a new result.
    if (this.progress.hasRoomForStep) await rm(this.run.file('result.json'), { force: true });
    let state = from;
    let trainer: Trainer | undefined;
    while (this.progress.hasRoomForStep) {
      this.interruption.signal.throwIfAborted();
      if (!trainer || hasJustSetAside(training, state)) trainer = new Trainer(await inPlay(training));
      training.compiles.startingPolicy = state.policy;
      state = this.state = await trainer.step(await withComparableBest(training, trainer, state));
    }
    this.interruption.signal.throwIfAborted();
    return state;
  }

  private async finish(training: Training, testModules: TestModules, last: SavedState): Promise<void> {
    this.isTraining = false;
    this.progress.begin('Measuring the result');
    const remaining = await inPlay(training);
    const trainer = new Trainer(remaining);
    const state = await withComparableBest(training, trainer, last);
    const { best } = state.isCheckpoint ? state : await trainer.checkpoint(state.step, state.policy, state.best);
    await saveState(this.run, { ...state, best, isCheckpoint: true });
    this.progress.bestStep = best.step;
    await writeResult(remaining, await testModules(), best.step);
  }

  private withTraining(work: (training: Training, testModules: TestModules) => Promise<void>): Promise<void> {
    const { run, config, progress, state } = this;
    const options = { ...config, reproducerFolder: run.file('reproducers'), cluster: clusterOf(run, config.redis, progress) };
    return withWorkers(options, this.interruption.signal, async (workers: Workers) => {
      const { modules } = await setUpRun(run, config, workers.settings.compiler, this.interruption.signal);
      // Only now, so that a compiler that was refused is not stored.
      await run.storeConfig(config);
      const compiles = new RunCompiles(run, workers, progress, state?.smallest ?? {}, state, await run.failures());
      compiles.step = state?.step ?? 0;
      const baselined = (split: Split): Promise<TrainingModule[]> =>
        compiles.withBaselines(compiles.strikes.inPlay(modules).filter((module) => module.split === split));
      progress.begin("Compiling with LLVM's heuristic");
      const [train, validation] = await Promise.all([baselined('train'), baselined('validation')]);
      await work(await inPlay({ run, config, workers, compiles, progress, train, validation }), () => baselined('test'));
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
    const place = /'(\/.*?)'/.exec(messageOf(error))?.[1] ?? `to ${this.run.root}, ${homePath('cache')} or ${tmpdir()}`;
    return messageOf(explainWriting(error, place));
  }
}

/** The training less the modules that have been set aside. */
async function inPlay(training: Omit<Training, 'referee'> & { referee?: Referee }): Promise<Training> {
  const { run, compiles: { strikes } } = training;
  // A reward command may link the subset, which it cannot do with a module missing.
  const train = training.config.rewardCommand ? training.train : strikes.inPlay(training.train);
  // A referee remembers the command's baseline, so it stays for as long as its modules do.
  const referee = (train === training.train && training.referee) || new Referee({ ...training, train });
  if (train.length > 0) return { ...training, referee, train, validation: strikes.inPlay(training.validation) };
  const last = (await run.failures()).at(-1);
  throw new UserError('No training module compiles. Check the corpus and the compiler.\n'
    + `${last?.name}: ${last?.reason}\n${last?.stderr}`);
}

function hasJustSetAside({ compiles }: Training, { step }: SavedState): boolean {
  return Object.values(compiles.strikes.standing.setAside).includes(step);
}

/** Checkpoints compete on the same modules, so the best one is measured again when some have been set aside. */
async function withComparableBest(training: Training, trainer: Trainer, state: SavedState): Promise<SavedState> {
  if (!hasJustSetAside(training, state)) return state;
  const { best } = await trainer.checkpoint(state.best.step, await loadPolicy(training.run.checkpoint(state.best.step)));
  return { ...state, best };
}
