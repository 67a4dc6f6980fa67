import * as z from 'zod';
import { type Calls, takes } from '../call';
import type { ClusterStatus } from '../cluster';
import { redisUrlSchema } from '../redis-url';
import { runIdSchema } from '../run-summary';

export const clusterCalls = {
  /** Gives nothing until the run has connected to Redis. */
  'cluster.status': takes(z.object({ runId: runIdSchema })).gives<ClusterStatus | undefined>(),
  /** Stores the URL's login for the runs on its server. Nothing reads it back. */
  'cluster.login': takes(z.object({ url: redisUrlSchema })).gives<void>(),
} satisfies Calls;
