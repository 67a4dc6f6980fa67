import type { Executed } from '../../shared/profile';
import { ProfiledProgram } from '../evaluation/profile/profiled-program';
import type { InstructionCounter, InstructionCounts } from '../learners/learner';
import type { Policy } from '../policy/policy';
import type { Training } from './trainer';

/** The last checkpoint's run, and the result's, which compiles from the start. */
const FINAL_RUNS = 3;

/** The profiled program of a run. A policy under which the workload goes wrong is put on record, and gets no count. */
export class RunProfile implements InstructionCounter {
  private constructor(
    private readonly program: ProfiledProgram,
    private readonly training: Pick<Training, 'compiles' | 'progress'>,
  ) {}

  static async open(
    training: Pick<Training, 'config' | 'workers' | 'compiles' | 'progress' | 'modules'>,
  ): Promise<RunProfile> {
    const { config, modules, workers, compiles } = training;
    const hot = modules.filter(({ split }) => split === 'train');
    return new RunProfile(
      await ProfiledProgram.open(config.corpora[0].path, hot, workers, compiles.compileForLink),
      training,
    );
  }

  plain(): Promise<InstructionCounts> {
    return this.program.plain();
  }

  async under(policy: Policy, isFinal = false): Promise<InstructionCounts | undefined> {
    const { compiles, progress } = this.training;
    const counts = await this.program.count(policy, isFinal);
    progress.finalWaitSeconds = FINAL_RUNS * this.program.seconds;
    if ('total' in counts) return counts;
    const reason = `under a policy of step ${compiles.step}, it ${counts.reason}. That policy is not scored`;
    compiles.record({
      corpus: 0,
      name: 'Workload',
      step: compiles.step,
      reason,
      stderr: counts.stderr,
      reproducer: '',
    });
    return undefined;
  }

  /** What a checkpoint holds: the policy in the modules that it betters, and in none if the workload went wrong. */
  async judge(policy: Policy): Promise<{ policy: Policy; executed: Executed }> {
    const counts = await this.under(policy);
    const kept = await this.program.withoutLosses(policy, counts ?? (await this.plain()));
    return { policy: kept.policy, executed: await this.program.report(kept.policy, kept.counts) };
  }

  /** Builds a checkpoint as the launcher does, and runs it once more. */
  async confirm(policy: Policy): Promise<Executed | undefined> {
    // LLVM's build runs again while the policy's compiles.
    const [counts, noise] = await Promise.all([
      policy.choices?.length === 0 ? this.plain() : this.under(policy, true),
      this.program.noteOnNoise(),
    ]);
    const executed = counts && (await this.program.report(policy, counts));
    return executed && { ...executed, notes: [...executed.notes, ...noise] };
  }
}
