import { randomUUID } from 'node:crypto';
import { availableParallelism, hostname } from 'node:os';
import { UserError } from '../../../shared/errors';
import { shellQuote } from '../../../shared/shell-quote';
import { findCompiler } from '../../compiler/toolchain';
import { risksInCommands } from '../../corpus/risky-flags';
import { homePath } from '../../paths';
import { cacheCapBytes, pruneCache } from '../cache-pruning';
import { InputChanged } from '../input-watch';
import type { RolloutJob, RolloutResult } from '../job';
import type { RolloutTasks } from '../tasks';
import { WorkerPool } from '../worker-pool';
import { Threads } from '../workers';
import { FileStore } from './file-store';
import { serverWithLogin } from './logins';
import { serveRuns } from './serve-runs';

export interface RemoteWorkerOptions {
  redis: string;
  clang?: string;
  jobs?: number;
  /** Runs commands that load plugins or name other files. */
  trust?: boolean;
}

/** Lends this machine's cores to the runs on a Redis server, until `signal` aborts. */
export async function runRemoteWorker(
  options: RemoteWorkerOptions,
  log: (line: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const { jobs = availableParallelism(), trust } = options;
  const server = await serverWithLogin(options.redis);
  const compiler = await findCompiler(options.clang);
  const files = new FileStore(homePath('fetched'), cacheCapBytes());
  const cacheFolder = homePath('cache');
  const name = `${hostname()}:${process.pid}`;
  log(`Worker ${name} runs clang ${compiler.version} (${compiler.path}), ${jobs} at a time.`);

  const pool = new WorkerPool<RolloutTasks>(jobs);
  const threads = new Threads(pool, compiler, cacheFolder);
  // The worker has offered itself to runs as that compiler, so it cannot go on with another.
  const replaced = new AbortController();
  const run = (job: RolloutJob): Promise<RolloutResult> =>
    threads.run(job, 0).catch((error: unknown) => {
      if (error instanceof InputChanged) replaced.abort(new UserError(`${error.message} Start the worker again.`));
      throw error;
    });
  try {
    await serveRuns(
      server,
      {
        id: randomUUID(),
        name,
        jobs,
        compiler,
        cacheFolder,
        files,
        log,
        run,
        scratch: pool.scratch,
        refusalOf: (flags) => refusalOf(flags, trust),
      },
      AbortSignal.any([signal, replaced.signal]),
    );
    replaced.signal.throwIfAborted();
  } finally {
    await pool.close();
  }
  // Not on a thread, where it would wait for the compiles that have been handed back.
  pruneCache(cacheFolder, cacheCapBytes());
}

function refusalOf(flags: string[], trust = false): string | undefined {
  if (trust) return undefined;
  const remedy = 'A worker started with --trust allows it.';
  // The driver has many more ways to run a program, and no corpus's command reaches a job in its form.
  if (flags[0] !== '-cc1') return `A command does not begin with -cc1. ${remedy}`;
  const [risk] = risksInCommands([flags], 'The run');
  return risk && `A command has ${shellQuote(risk.words).slice(0, 200)}, which ${risk.effect}. ${remedy}`;
}
