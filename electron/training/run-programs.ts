import { measureOfCheckpoint, measureOfRun } from '../../shared/measure';
import type { ProgramReport } from '../../shared/program-sizes';
import { learnerSettingsOf, type RunConfig } from '../../shared/run-config';
import { ltoNote, type MeasuredPrograms, ProgramSizes } from '../evaluation/program-sizes';
import { LinkFailure } from '../evaluation/rebuild';
import { type BuildProgram, modulesTakingPolicy } from '../evaluation/recorded-build';
import type { Policy } from '../policy/policy';
import { learnerOf } from '../problems/learner-registry';
import type { Training } from './trainer';

/** Whether the real links can choose a run's checkpoint: it aims at linked size, and a policy reaches each corpus's programs. */
export function programsCanJudge(config: RunConfig, build: readonly BuildProgram[]): boolean {
  const reached = new Set(modulesTakingPolicy(build).map(({ corpus }) => corpus));
  return measureOfRun(config) === 'linked' && reached.size === config.corpora.length;
}

/** A module in a link that chooses the checkpoint is not held out, so it may as well be trained on. */
export function withoutTest(config: RunConfig): RunConfig {
  return { ...config, testShare: 0 };
}

/** What the user should know before a run on a recorded build begins. */
export function noticeOf(config: RunConfig, build: readonly BuildProgram[]): string | undefined {
  if (build.length === 0 || measureOfRun(config) !== 'linked') return undefined;
  if (programsCanJudge(config, build))
    return 'The real links of the programs choose the checkpoint. They hold every module, so none is kept for a test.';
  return modulesTakingPolicy(build).length === 0
    ? ltoNote(build)
    : 'Not every corpus has a recorded program that a policy reaches, so the linked estimate chooses the checkpoint.';
}

/** The programs of a run on a recorded build. */
export class RunPrograms {
  readonly sizes: ProgramSizes;
  /** Steps between the checkpoints that are linked, so that a large build leaves half of the compiles to learning. */
  private readonly period: number;
  /** A refused update leaves the policy as it was. */
  private readonly measured = new WeakMap<Policy, Promise<MeasuredPrograms | LinkFailure>>();

  constructor(
    build: readonly BuildProgram[],
    private readonly training: Pick<Training, 'config' | 'workers' | 'compiles' | 'modules' | 'setup'>,
  ) {
    const { config, workers, compiles, modules } = training;
    this.sizes = new ProgramSizes(build, workers, compiles.compileForLink);
    const settings = learnerSettingsOf(config);
    const trained = modules.filter(({ split }) => split === 'train').length;
    const drawn = config.sampler === 'whole' ? trained : Math.min(trained, settings.modulesPerStep);
    const compilesBetween = settings.validateEvery * drawn * learnerOf(config).compilesAModule(settings);
    this.period = settings.validateEvery * Math.ceil(modulesTakingPolicy(build).length / compilesBetween);
  }

  isDue(step: number): boolean {
    return step % this.period === 0 || step === this.training.config.steps;
  }

  /** A link that fails is put on record, and gives a note in place of sizes. */
  async measure(policy: Policy): Promise<ProgramReport & { failed: string[] }> {
    const { config, compiles, setup } = this.training;
    const measuring =
      this.measured.get(policy) ??
      this.sizes.measure(policy, measureOfCheckpoint(config, setup)).catch((error: unknown) => {
        if (error instanceof LinkFailure) return error;
        throw error;
      });
    this.measured.set(policy, measuring);
    const outcome = await measuring;
    if (!(outcome instanceof LinkFailure)) return { ...outcome, failed: outcome.failed.map(({ id }) => id) };
    const [reason, ...stderr] = outcome.message.split('\n');
    compiles.record({
      corpus: 0,
      name: 'Link',
      step: compiles.step,
      reason,
      stderr: stderr.join('\n'),
      reproducer: '',
    });
    // It counts as a failure on every module, so that any checkpoint that links beats it.
    return {
      programNotes: [outcome.message],
      failed: ['link', ...modulesTakingPolicy(this.sizes.programs).map(({ id }) => id)],
    };
  }
}
