import { availableParallelism } from 'node:os';
import { costOf } from '../../shared/problems/registry';
import { commonConfigSchema, type ProblemName } from '../../shared/run-config';
import { sum } from '../../shared/statistics';
import { findNamedCompiler } from '../compiler/named-compiler';
import type { Compiler } from '../compiler/toolchain';
import type { CorpusModule } from '../corpus/module';
import { homePath } from '../paths';
import type { Decider } from '../policy/decider';
import { type Actor, asChosen, greedyActor } from './actor';
import { intoBatches } from './batches';
import { cacheCapBytes } from './cache-pruning';
import type { Coordinator, CoordinatorOptions } from './cluster/coordinator';
import { CompilerWatch, FileWatch } from './input-watch';
import type { RolloutJob, RolloutOptions, RolloutResult, RolloutSettings } from './job';
import type { Compute } from './task';
import type { RolloutTasks } from './tasks';
import { WorkerPool } from './worker-pool';

export interface WorkerOptions {
  problem: ProblemName;
  mode?: RolloutSettings['mode'];
  clang?: string;
  jobs?: number;
  timeoutSeconds?: number;
  memoryLimitMb?: number;
  cache?: boolean;
  reproducerFolder?: string;
  cluster?: ClusterOptions;
  /** For costs that are set beside those of earlier workers. */
  files?: FileWatch;
}

export interface ClusterOptions {
  /** The server's URL. */
  redis: string;
  onStatus?: CoordinatorOptions['onStatus'];
}

const COMPILES_BETWEEN_PRUNES = 2000;

/** This machine's worker threads, and the cache that they fill. */
export class Threads {
  private readonly capBytes = cacheCapBytes();
  private readonly compiler: CompilerWatch;
  private compilesSincePrune = 0;

  constructor(
    readonly pool: WorkerPool<RolloutTasks>,
    compiler: Compiler,
    private readonly cacheFolder: string | undefined,
  ) {
    this.compiler = new CompilerWatch(compiler);
  }

  async run(job: RolloutJob, priority: number): Promise<RolloutResult> {
    return (await this.runBatch([job], priority))[0];
  }

  async runBatch(jobs: RolloutJob[], priority: number): Promise<RolloutResult[]> {
    const stamped = (compilerStamp: string): RolloutJob[] => jobs.map((job) => ({ ...job, compilerStamp }));
    const results = await this.compiler.during((stamp) => this.pool.run('batch', stamped(stamp), priority));
    this.compilesSincePrune += sum(results.map(({ compiles }) => compiles));
    if (this.compilesSincePrune >= COMPILES_BETWEEN_PRUNES) await this.pruneCache();
    return results;
  }

  async pruneCache(): Promise<void> {
    const folder = this.cacheFolder;
    if (folder === undefined || this.compilesSincePrune === 0) return;
    this.compilesSincePrune = 0;
    await this.pool.run('pruneCache', { folder, capBytes: this.capBytes }, Infinity);
  }
}

/** The workers of one run or evaluation, bound to its compiler. With a coordinator, the rollouts go to other machines. */
export class Workers {
  constructor(
    private readonly threads: Threads,
    readonly settings: RolloutSettings,
    private readonly files: FileWatch,
    private readonly coordinator?: Coordinator,
  ) {}

  /** A folder on this machine that goes when the workers do, however they end. */
  get scratch(): string {
    return this.threads.pool.scratch;
  }

  /** How many compiles run at a time on this machine. */
  get size(): number {
    return this.threads.pool.size;
  }

  /** Large modules start first, so that no core is left waiting for one at the end. `background` ones wait for all others. */
  rollout(
    module: CorpusModule,
    actor: Actor,
    options: RolloutOptions & { background?: boolean; priority?: number } = {},
  ): Promise<RolloutResult> {
    const { background, priority = background ? -1 / module.bitcodeBytes : module.bitcodeBytes } = options;
    return this.files.during([module], () =>
      (this.coordinator ?? this.threads).run(this.jobOf(module, actor, options), priority),
    );
  }

  /** The sizes of the modules, in their order. Small ones share a clang, whose start would be much of their time. */
  sizes(modules: readonly CorpusModule[], policy?: Decider): Promise<RolloutResult>[] {
    const actor: Actor = policy ? greedyActor(policy) : { kind: 'plain' };
    const { problem, mode } = this.settings;
    // A cost by function comes from the remarks, which each module of a batch would write over. An agent is told its module.
    if (this.coordinator || mode === 'development' || costOf({ problem }).byFunction || actor.kind === 'agent') {
      return modules.map((module) => this.rollout(module, actor, { sizesOnly: true }));
    }
    const results = new Map(
      intoBatches(modules, this.threads.pool.size).flatMap((batch) => {
        const jobs = batch.map((module) => this.jobOf(module, actor, { sizesOnly: true }));
        const done = this.files.during(batch, () =>
          this.threads.runBatch(jobs, sum(batch.map(({ bitcodeBytes }) => bitcodeBytes))),
        );
        return batch.map((module, index) => [module, done.then((all) => all[index])] as const);
      }),
    );
    return modules.flatMap((module) => results.get(module) ?? []);
  }

  /** Any other task of a worker, always on this machine. It goes ahead of the rollouts that are waiting. */
  readonly compute: Compute = (task, input) => this.threads.pool.run(task.name as never, input as never, Infinity);

  private jobOf(module: CorpusModule, given: Actor, options: RolloutOptions): RolloutJob {
    const { name, bitcode, bitcodeBytes, thinltoIndex } = module;
    const { flags, actor } = asChosen(module, given);
    return { ...this.settings, ...options, actor, module: { name, bitcode, bitcodeBytes, thinltoIndex, flags } };
  }
}

/** Runs `work` with a pool that is closed afterwards. An abort kills its compilers and throws the signal's reason. */
export async function withWorkers<T>(
  options: WorkerOptions,
  signal: AbortSignal,
  work: (workers: Workers) => Promise<T>,
): Promise<T> {
  const settings: RolloutSettings = {
    problem: options.problem,
    mode: options.mode,
    compiler: await findNamedCompiler(options.clang),
    timeoutSeconds: commonConfigSchema.shape.timeoutSeconds.parse(options.timeoutSeconds),
    memoryLimitMb: commonConfigSchema.shape.memoryLimitMb.parse(options.memoryLimitMb),
    cacheFolder: options.cache === false ? undefined : homePath('cache'),
    reproducerFolder: options.reproducerFolder ?? homePath('reproducers'),
  };
  signal.throwIfAborted();
  const pool = new WorkerPool<RolloutTasks>(options.jobs ?? availableParallelism());
  const threads = new Threads(pool, settings.compiler, settings.cacheFolder);
  let coordinator: Coordinator | undefined;
  const cancel = (): void => {
    pool.cancel(signal.reason);
    coordinator?.cancel(signal.reason);
  };
  signal.addEventListener('abort', cancel);
  try {
    coordinator = options.cluster && (await coordinate(options.cluster, settings, threads, signal));
    signal.throwIfAborted();
    const result = await work(new Workers(threads, settings, options.files ?? new FileWatch(), coordinator));
    await threads.pruneCache();
    return result;
  } finally {
    signal.removeEventListener('abort', cancel);
    await Promise.all([pool.close(), coordinator?.close()]);
  }
}

async function coordinate(
  cluster: ClusterOptions,
  { compiler }: RolloutSettings,
  threads: Threads,
  signal: AbortSignal,
): Promise<Coordinator> {
  // A local run never loads BullMQ.
  const { Coordinator } = await import('./cluster/coordinator');
  return Coordinator.start({ ...cluster, compiler, runHere: (job, priority) => threads.run(job, priority) }, signal);
}
