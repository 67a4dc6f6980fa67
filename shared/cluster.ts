import * as z from 'zod';

export const workerRowSchema = z.object({
  id: z.string(),
  /** Its host name and process id. */
  name: z.string(),
  /** `lost` is a worker that fell silent without saying that it left. */
  state: z.enum(['working', 'refused', 'left', 'lost']),
  jobs: z.int(),
  rollouts: z.int(),
  /** Rollouts a second, over the last ten seconds or so. */
  rate: z.number(),
  /** Rollouts that failed there and were repeated by the coordinator. */
  failures: z.int(),
  /** Why it was turned away, or else its last failure. */
  note: z.string().optional(),
});
export type WorkerRow = z.infer<typeof workerRowSchema>;

/** A worker's row once the coordinator that listed it has gone. */
export function afterItsRun(row: WorkerRow): WorkerRow {
  return row.state === 'working' ? { ...row, state: 'left', rate: 0 } : row;
}

/** `RUN/workers.json`: the remote workers, as the run's latest process has seen them. */
export const clusterStatusSchema = z.object({
  version: z.literal(1),
  /** Rollouts that have been asked for and have not come back. */
  pending: z.int(),
  /** What keeps them from being done. */
  waitingFor: z.string().optional(),
  workers: z.array(workerRowSchema),
});
export type ClusterStatus = z.infer<typeof clusterStatusSchema>;
