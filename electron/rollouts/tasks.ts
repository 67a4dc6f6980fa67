import { pruneCache } from './cache-pruning';
import type { RolloutJob, RolloutResult } from './job';
import { runBatch } from './rollout';
import type { Workspace } from './workspace';

export type RolloutTasks = {
  batch(jobs: RolloutJob[]): Promise<RolloutResult[]>;
  pruneCache(limit: { folder: string; capBytes: number }): void;
};

/** What a thread does with its workspace. */
export function rolloutTasks(workspace: Workspace): RolloutTasks {
  return {
    batch: (jobs) => runBatch(jobs, workspace),
    pruneCache: ({ folder, capBytes }) => pruneCache(folder, capBytes),
  };
}
