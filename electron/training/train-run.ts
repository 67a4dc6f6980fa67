import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { UserError } from '../../shared/errors';
import { workOf } from '../../shared/measured-sample';
import { checkRewardCommand } from '../../shared/reward-command';
import type { RunConfig } from '../../shared/run-config';
import type { RunStatus } from '../../shared/run-records';
import { sum } from '../../shared/statistics';
import { findNamedCompiler } from '../compiler/named-compiler';
import type { CorpusModule } from '../corpus/module';
import { type BuildProgram, modulesTakingPolicy } from '../evaluation/recorded-build';
import { searcherOf } from '../problems/learner-registry';
import { Baselines } from './baselines';
import { ALTERNATIVES, hasAlternatives } from './checkpoints';
import { rewindTo } from './folder/history';
import { recover, requireCurrentState } from './folder/recovery';
import type { RunFolder } from './folder/run-folder';
import { RunLock } from './folder/run-lock';
import { loadState, type SavedState } from './folder/saved-state';
import { RunProgress, type TrainingListener } from './progress';
import { modulesToChooseIn, writeResult } from './result';
import { RewardSource } from './reward-source';
import { RunCompiles } from './run-compiles';
import { requireRunConsent } from './run-consent';
import { sampleOf } from './run-modules';
import { RunProfile } from './run-profile';
import { noticeOf, RunPrograms } from './run-programs';
import { type Course, RunSession } from './run-session';
import { SearchCourse } from './search/search-course';
import { loadSearchState } from './search/search-files';
import { type PreparedRun, requireCompiler, setUpRun } from './setup';
import { compilesOfProjects } from './test-projects';
import { Trainer, type Training } from './trainer';

/** What a resumed run may change: what does not affect the weights, and how long it goes on. */
export type RunOverrides = Partial<Pick<RunConfig, 'clang' | 'jobs' | 'cache' | 'redis' | 'steps' | 'minutes'>>;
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
    const sessionFrom = async (state: Pick<SavedState, 'step' | 'metrics'> | undefined): Promise<RunSession> => {
      const progress = new RunProgress(config, before.createdAt, await recover(run, state, listener), listener);
      return new RunSession(run, lock, config, progress);
    };
    const searcher = searcherOf(config);
    if (searcher) {
      const state = await loadSearchState(run);
      const session = await sessionFrom(state);
      return await session.follow(new SearchCourse(session, searcher, state), before);
    }
    const state = await loadState(run);
    await requireCurrentState(run, state);
    // Only the first release left `failed` out.
    if (state && !state.best.failed) listener.onNotice?.(earlierEstimateNotice(state.step));
    const session = await sessionFrom(state);
    session.progress.bestStep = state?.best.step;
    return await session.follow(new TrainingCourse(session, state), before);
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

class TrainingCourse implements Course {
  constructor(
    private readonly session: RunSession,
    private state?: SavedState,
  ) {}

  get step(): number {
    return this.state?.step ?? -1;
  }

  get hasResult(): boolean {
    return existsSync(this.session.run.file('result.json'));
  }

  async toEnd(): Promise<void> {
    const { run, config, progress } = this.session;
    checkRewardCommand(config);
    const found = await setUpRun(run, config, await findNamedCompiler(config.clang));
    const prepared = { ...found, baselines: new Baselines(found.inputs) };
    // Only now, so that a compiler that was refused is not stored.
    await run.storeConfig(config);
    const notice = this.state ? undefined : noticeOf(config, found.build);
    if (notice) progress.listener.onNotice?.(notice);
    const chosen = hasAlternatives(config) ? modulesToChooseIn(found.modules) : [];
    progress.finalWork = sum(finalCompiles(found, found.build).map(workOf)) + ALTERNATIVES * sum(chosen.map(workOf));
    await this.session.unlessStopped(
      () =>
        this.withTraining(prepared, async (training) => {
          const trainer = new Trainer(training);
          this.state ??= await trainer.warmStart();
          await this.finish(training, await this.train(trainer, this.state));
        }),
      async () => {
        const { state } = this;
        if (!state)
          throw new UserError(
            'Stopped before the warm start ended, so there is no policy yet. Resume the run to get one.',
          );
        await rewindTo(run, state.step);
        await this.withTraining(prepared, (training) => this.finish(training, state));
      },
    );
  }

  private async train(trainer: Trainer, from: SavedState): Promise<SavedState> {
    let state = from;
    while (this.session.goesOn) {
      // A finished run that is extended gets a new result.
      await rm(this.session.run.file('result.json'), { force: true });
      state = this.state = await trainer.step(state);
    }
    return state;
  }

  private async finish(training: Training, last: SavedState): Promise<void> {
    this.session.beginFinal(
      finalCompiles(training, training.programs?.sizes.programs).length +
        (last.isCheckpoint ? 0 : sampleOf(training.modules, 'validation').length),
    );
    const { best } = await new Trainer(training).finish(last);
    this.session.progress.bestStep = best.step;
    await writeResult(training, best.step);
  }

  private withTraining(
    { setup, modules, build, projects, files, baselines }: Prepared,
    work: (training: Training) => Promise<void>,
  ): Promise<void> {
    const { run, config, progress } = this.session;
    return this.session.withWorkers(files, async (workers) => {
      requireCompiler(setup, workers.settings.compiler);
      const compiles = new RunCompiles(run, workers, progress, baselines, this.state, await run.failures());
      compiles.cachesObjects = setup.chosenOn === 'programs';
      const programs =
        build.length > 0 ? new RunPrograms(build, { config, workers, compiles, modules, setup }) : undefined;
      const rewards = new RewardSource({ config, workers, compiles, modules, setup, programs });
      const profile = config.profiled
        ? await RunProfile.open({ config, workers, compiles, progress, modules })
        : undefined;
      await work({ run, config, workers, compiles, progress, rewards, setup, modules, programs, profile, projects });
    });
  }
}

/** A module for each compile of the result: one with the policy, and for a test module its baseline too. A program takes all of its own. */
function finalCompiles(
  { modules, projects }: Pick<PreparedRun, 'modules' | 'projects'>,
  build: readonly BuildProgram[] = [],
): CorpusModule[] {
  const sampled = modules.filter(({ unsampled }) => !unsampled);
  const byId = new Map([...sampled, ...modulesTakingPolicy(build)].map((module) => [module.id, module]));
  return [...byId.values(), ...sampleOf(modules, 'test'), ...compilesOfProjects(projects)];
}
