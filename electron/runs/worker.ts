// The entry of a worker thread.
import { workerData } from 'node:worker_threads';
import type { CommandOutcome } from '../../shared/reward-command';
import { fittingTasks } from '../learners/fitting/tasks';
import { pruneCache } from '../rollouts/cache-pruning';
import type { RolloutJob, RolloutResult } from '../rollouts/job';
import { ModuleCompiler } from '../rollouts/module-compiler';
import { runRollout } from '../rollouts/rollout';
import { serveTasks } from '../rollouts/worker-pool';
import { type CostRequest, measureCosts } from './cost-command';
import { inspectTasks } from './inspect/tasks';

const compiler = new ModuleCompiler(workerData as string);

const tasks = {
  ...fittingTasks,
  ...inspectTasks,
  rollout: (job: RolloutJob): Promise<RolloutResult> => runRollout(job, compiler),
  measureCosts: (request: CostRequest): Promise<CommandOutcome> => measureCosts(request, workerData as string),
  pruneCache: ({ folder, capBytes }: { folder: string; capBytes: number }): void => pruneCache(folder, capBytes),
};
export type WorkerTasks = typeof tasks;

serveTasks(tasks);
