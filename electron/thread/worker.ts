// The entry of a worker thread. Every core waits for it to load, so what needs zod is loaded on first use.
import type { CommandOutcome } from '../../shared/reward-command';
import { fittingTasks } from '../learners/fitting/tasks';
import { pruneCache } from '../rollouts/cache-pruning';
import type { RolloutJob, RolloutResult } from '../rollouts/job';
import { ModuleCompiler } from '../rollouts/module-compiler';
import { runBatch, runRollout } from '../rollouts/rollout';
import { scratch, serveTasks } from './serve-tasks';
import type { CostRequest } from '../evaluation/cost-command';
import { inspectTasks } from '../inspection/tasks';

const compiler = new ModuleCompiler(scratch);

const tasks = {
  ...fittingTasks,
  ...inspectTasks,
  rollout: (job: RolloutJob): Promise<RolloutResult> => runRollout(job, compiler),
  batch: (jobs: RolloutJob[]): Promise<RolloutResult[]> => runBatch(jobs, compiler),
  measureCosts: async (request: CostRequest): Promise<CommandOutcome> =>
    (await import('../evaluation/cost-command')).measureCosts(request, scratch),
  pruneCache: ({ folder, capBytes }: { folder: string; capBytes: number }): void => pruneCache(folder, capBytes),
};
export type WorkerTasks = typeof tasks;

export default serveTasks(tasks);
