import { availableParallelism } from 'node:os';
import { type ProblemName, runConfigSchema } from '../../shared/run-config';
import { findNamedCompiler } from '../compiler/named-compiler';
import type { CorpusModule } from '../corpus/module';
import { homePath } from '../paths';
import type { Actor } from '../rollouts/actor';
import { cacheCapBytes } from '../rollouts/cache-pruning';
import type { RolloutOptions, RolloutResult, RolloutSettings } from '../rollouts/job';
import { WorkerPool } from '../rollouts/worker-pool';
import type { WorkerTasks } from './worker';

export interface WorkerOptions {
  problem: ProblemName;
  clang?: string;
  jobs?: number;
  timeoutSeconds?: number;
  memoryLimitMb?: number;
  cache?: boolean;
  reproducerFolder?: string;
}

const COMPILES_BETWEEN_PRUNES = 2000;

/** The worker threads of one run or evaluation, bound to its compiler. */
export class Workers {
  private readonly capBytes = cacheCapBytes();
  private compilesSincePrune = 0;

  constructor(private readonly pool: WorkerPool<WorkerTasks>, readonly settings: RolloutSettings) {}

  /** Large modules start first, so that no core is left waiting for one at the end. `background` ones wait for all others. */
  async rollout(module: CorpusModule, actor: Actor, options: RolloutOptions & { background?: boolean } = {}): Promise<RolloutResult> {
    const { name, bitcode, bitcodeBytes, thinltoIndex, flags } = module;
    const job = { ...this.settings, ...options, actor, module: { name, bitcode, bitcodeBytes, thinltoIndex, flags } };
    const result = await this.pool.run('rollout', job, options.background ? -1 / bitcodeBytes : bitcodeBytes);
    this.compilesSincePrune += result.compiles;
    if (this.compilesSincePrune >= COMPILES_BETWEEN_PRUNES) await this.pruneCache();
    return result;
  }

  /** Any other task of a worker. It goes ahead of the rollouts that are waiting. */
  compute<Name extends keyof WorkerTasks>(name: Name, input: Parameters<WorkerTasks[Name]>[0]): Promise<Awaited<ReturnType<WorkerTasks[Name]>>> {
    return this.pool.run(name, input, Infinity);
  }

  async pruneCache(): Promise<void> {
    const folder = this.settings.cacheFolder;
    if (folder === undefined || this.compilesSincePrune === 0) return;
    this.compilesSincePrune = 0;
    await this.compute('pruneCache', { folder, capBytes: this.capBytes });
  }
}

/** Runs `work` with a pool that is closed afterwards. An abort kills its compilers and throws the signal's reason. */
export async function withWorkers<T>(options: WorkerOptions, signal: AbortSignal, work: (workers: Workers) => Promise<T>): Promise<T> {
  const settings: RolloutSettings = {
    problem: options.problem,
    compiler: await findNamedCompiler(options.clang),
    timeoutSeconds: runConfigSchema.shape.timeoutSeconds.parse(options.timeoutSeconds),
    memoryLimitMb: runConfigSchema.shape.memoryLimitMb.parse(options.memoryLimitMb),
    cacheFolder: options.cache === false ? undefined : homePath('cache'),
    reproducerFolder: options.reproducerFolder ?? homePath('reproducers'),
  };
  signal.throwIfAborted();
  const pool = new WorkerPool<WorkerTasks>(options.jobs ?? availableParallelism());
  const cancel = (): void => pool.cancel(signal.reason);
  signal.addEventListener('abort', cancel);
  try {
    const workers = new Workers(pool, settings);
    const result = await work(workers);
    await workers.pruneCache();
    return result;
  } finally {
    signal.removeEventListener('abort', cancel);
    await pool.close();
  }
}
