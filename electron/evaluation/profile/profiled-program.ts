// What a profiled program executes under a policy: counted in a real run where that can be done, and else estimated.
import pLimit from 'p-limit';
import { UserError } from '../../../shared/errors';
import type { Executed, Profile } from '../../../shared/profile';
import { compare } from '../../../shared/reward';
import { sum } from '../../../shared/statistics';
import { locate } from '../../compiler/toolchain-search';
import { requireConsent } from '../../consent';
import type { LoadedModule } from '../../corpus/corpora';
import { profilePath, readProfile } from '../../corpus/profile/profile-folder';
import type { InstructionCounts } from '../../learners/learner';
import { describeChoice } from '../../policy/choices';
import type { ModuleChoice, Policy } from '../../policy/policy';
import type { Actor } from '../../rollouts/actor';
import type { Measurement, RolloutOptions } from '../../rollouts/job';
import type { Workers } from '../../rollouts/workers';
import { LinkFailure } from '../rebuild';
import { type BuildModule, type BuildProgram, loadBuild } from '../recorded-build';
import { risksOfWorkload, withRunnable } from './runnable';
import { type WorkloadFailure, type WorkloadRun, workloadTask } from './workload-task';

/** Undefined when clang failed. */
type Compile = (
  module: LoadedModule | BuildModule,
  actor: Actor,
  options: RolloutOptions,
) => Promise<Measurement | undefined>;

/** A program runs this many times as long under valgrind, at the worst. */
const COUNTING_SLOWDOWN = 50;
/** A build that takes this many times as long as LLVM's, and these seconds more, has hung. */
const HANG = { factor: 10, seconds: 10 };
/** A run's timeout is for hot modules, and a whole one may be an amalgamation. */
const WHOLE_MODULE_SLOWDOWN = 10;
const NOTABLE_NOISE = 0.0005;

interface Baseline {
  counts: InstructionCounts;
  run?: WorkloadRun;
  valgrind?: string;
  /** The module whose copy of each function the program holds. */
  owners: Map<string, string>;
  notes: string[];
}

export class ProfiledProgram {
  /** How long the last build and its run took. */
  seconds = 0;
  private baseline?: Promise<Baseline>;
  /** Two runs of a workload might write the same files. */
  private readonly inTurn = pLimit(1);

  private constructor(
    readonly profile: Profile,
    private readonly program: BuildProgram | undefined,
    private readonly hot: readonly LoadedModule[],
    private readonly workers: Workers,
    private readonly compile: Compile,
  ) {}

  /** `hot` are the corpus's modules that may take a policy. */
  static async open(
    corpus: string,
    hot: readonly LoadedModule[],
    workers: Workers,
    compile: Compile,
  ): Promise<ProfiledProgram> {
    const profile = await readProfile(corpus);
    requireConsent(risksOfWorkload(profile.workload));
    const build = profile.workload ? await loadBuild([{ path: profilePath(corpus) }], workers.settings.compiler) : [];
    const program = build.find(({ name }) => name === profile.program);
    if (profile.workload && !program) throw new UserError(`${corpus} has lost its program. Profile the build again.`);
    return new ProfiledProgram(profile, program, hot, workers, compile);
  }

  async plain(): Promise<InstructionCounts> {
    return (await this.measurePlain()).counts;
  }

  /** `isFinal` compiles each module whole, as a build does, where a trial takes it as the optimizer left it. */
  async count(policy: Policy, isFinal = false): Promise<InstructionCounts | WorkloadFailure> {
    const { run: plain, valgrind, owners } = await this.measurePlain();
    const actor: Actor = { kind: 'greedy', policy: { ...policy, choices: this.choicesOf(policy) } };
    if (!plain) return this.estimate(actor);
    const { run } = await this.buildAndRun(actor, { valgrind, timeoutSeconds: hangsAfter(plain), isFinal });
    if ('reason' in run) return run;
    if (run.output !== plain.output) return { reason: "printed other output than under LLVM's allocator", stderr: '' };
    return run.counts ? this.byModule(run.counts, owners) : this.estimate(actor);
  }

  /** A policy that has made no choices answers in every hot module. */
  choicesOf({ choices }: Policy): ModuleChoice[] {
    return this.profile.modules.flatMap(({ name, source, estimate }) => {
      const choice = choices ? choices.find((each) => each.name === name) : { options: [], functions: [] };
      return choice && this.hot.some((module) => module.name === name) ? { ...choice, name, source, estimate } : [];
    });
  }

  /** The policy with LLVM's allocator back in each module that it does not better, and what is then executed. */
  async withoutLosses(
    policy: Policy,
    counts: InstructionCounts,
  ): Promise<{ policy: Policy; counts: InstructionCounts }> {
    const plain = await this.plain();
    const gainIn = (name: string): number =>
      sum(plain.modules.get(name)!.values()) - sum(counts.modules.get(name)!.values());
    const choices = this.choicesOf(policy).filter(({ name }) => gainIn(name) > 0);
    const modules = new Map(plain.modules);
    for (const { name } of choices) modules.set(name, counts.modules.get(name)!);
    return {
      policy: { ...policy, choices },
      counts: { total: plain.total - sum(choices.map(({ name }) => gainIn(name))), modules },
    };
  }

  async report(policy: Policy, counts: InstructionCounts): Promise<Executed> {
    const { counts: plain, valgrind, notes } = await this.measurePlain();
    const choices = this.choicesOf(policy);
    const functions = this.profile.modules.flatMap(({ name: module, functions: own }) => {
      const choice = choices.find(({ name }) => name === module);
      return own.map(({ symbol, name }) => {
        const [before, after] = [plain, counts].map(({ modules }) => modules.get(module)?.get(symbol) ?? 0);
        return { module, name, ...compare(before, after), choice: describeChoice(choice, symbol) };
      });
    });
    return {
      counted: valgrind !== undefined,
      total: compare(plain.total, counts.total),
      functions: functions.filter(({ baseline }) => baseline > 0).sort((a, b) => b.baseline - a.baseline),
      notes,
    };
  }

  /** A program that seeds itself from the clock executes another count in each run, and a saving is only as sure as that. */
  async noteOnNoise(): Promise<string[]> {
    const { counts, run, valgrind } = await this.measurePlain();
    if (!run || !valgrind) return [];
    const again = await this.buildAndRun({ kind: 'plain' }, { valgrind, timeoutSeconds: hangsAfter(run) });
    const noise = 'reason' in again.run ? 0 : Math.abs(1 - sum(again.run.counts!.values()) / counts.total);
    if (noise < NOTABLE_NOISE) return [];
    return [
      `Two runs of LLVM's own build differ by ${(100 * noise).toFixed(2)}%, so these figures are no surer than that. Fix the program's seeds.`,
    ];
  }

  private measurePlain(): Promise<Baseline> {
    return (this.baseline ??= this.runPlain());
  }

  private async runPlain(): Promise<Baseline> {
    const { workload } = this.profile;
    const estimated = async (note: string, run?: WorkloadRun): Promise<Baseline> => {
      const counts = await this.estimate({ kind: 'plain' });
      if ('reason' in counts) throw new UserError(`The profiled corpus does not compile: it ${counts.reason}.`);
      return { counts, run, owners: new Map(), notes: [note] };
    };
    if (!workload) return estimated('No workload was given, so the program has not been run under the policy.');

    const valgrind = await locate('valgrind');
    const { timeoutSeconds } = workload;
    const counting =
      valgrind &&
      (await this.buildAndRun({ kind: 'plain' }, { valgrind, timeoutSeconds: COUNTING_SLOWDOWN * timeoutSeconds }));
    if (counting && 'output' in counting.run && counting.run.counts?.size) {
      const { owners, run } = counting;
      return { counts: this.byModule(run.counts!, owners), run, valgrind, owners, notes: [] };
    }
    const { run } = await this.buildAndRun({ kind: 'plain' }, { timeoutSeconds });
    if ('reason' in run)
      throw new UserError(
        `The workload ${run.reason} with LLVM's own allocator, in ${workload.directory}. Restore its files, or profile again.\n${run.stderr}`.trim(),
      );
    return estimated(
      valgrind
        ? 'valgrind cannot run this workload, so its instructions are estimated. Its output was checked.'
        : 'Install valgrind to choose by real counts, which saves more than an estimate does. The output was checked.',
      run,
    );
  }

  private async buildAndRun(
    actor: Actor,
    { valgrind, timeoutSeconds, isFinal }: { valgrind?: string; timeoutSeconds: number; isFinal?: boolean },
  ): Promise<{ run: WorkloadRun | WorkloadFailure; owners: Map<string, string> }> {
    const startedAt = performance.now();
    const defined = new Map<string, Iterable<string>>();
    const compileTo = async (module: BuildModule, keepObjectAt: string): Promise<void> => {
      const isChosen = actor.kind === 'greedy' && actor.policy.choices!.some(({ name }) => name === module.name);
      const options = {
        keepObjectAt,
        cacheObject: true,
        sizesOnly: true,
        codegenOnly: isChosen && !isFinal,
        timeoutSeconds: WHOLE_MODULE_SLOWDOWN * this.workers.settings.timeoutSeconds,
      };
      const compiled = await this.compile(module, actor, options);
      if (!compiled) throw new LinkFailure(`${module.name} did not compile`);
      defined.set(module.name, compiled.object.functions.keys());
    };
    const workload = { ...this.profile.workload!, timeoutSeconds };
    const run = await withRunnable(this.program!, this.workers, { compileTo }, (executable) => {
      const buildSeconds = (performance.now() - startedAt) / 1000;
      return this.inTurn(async () => {
        const ran = await this.workers.compute(workloadTask, { workload, executable, valgrind });
        if ('seconds' in ran) this.seconds = buildSeconds + ran.seconds;
        return ran;
      });
    }).catch((error: unknown) => {
      if (error instanceof LinkFailure) return { reason: 'could not be built', stderr: error.message };
      throw error;
    });
    // A hot function belongs to the module that it was cut from, though others may hold a copy.
    const owners = [
      ...[...defined].sort().flatMap(([module, symbols]) => Array.from(symbols, (symbol) => [symbol, module] as const)),
      ...this.profile.modules.flatMap(({ name, functions }) => functions.map(({ symbol }) => [symbol, name] as const)),
    ];
    return { run, owners: new Map(owners) };
  }

  private byModule(counts: Map<string, number>, owners: Map<string, string>): InstructionCounts {
    const modules = new Map(this.hot.map(({ name }) => [name, new Map<string, number>()]));
    for (const [symbol, count] of counts) modules.get(owners.get(symbol) ?? '')?.set(symbol, count);
    return { total: sum(counts.values()), modules };
  }

  private async estimate(actor: Actor): Promise<InstructionCounts | WorkloadFailure> {
    const compiled = await Promise.all(this.hot.map((module) => this.compile(module, actor, { sizesOnly: true })));
    if (compiled.includes(undefined)) return { reason: 'could not be built', stderr: '' };
    const names = new Set(this.hot.map(({ name }) => name));
    const plain = this.profile.modules.flatMap(({ name, functions }) => (names.has(name) ? functions : []));
    return {
      total:
        this.profile.estimate - sum(plain.map(({ estimate }) => estimate)) + sum(compiled.map((each) => each!.cost)),
      modules: new Map(this.hot.map(({ name }, at) => [name, compiled[at]!.functionCosts!])),
    };
  }
}

function hangsAfter({ seconds }: WorkloadRun): number {
  return Math.ceil(HANG.seconds + HANG.factor * seconds);
}
