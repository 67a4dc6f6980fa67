import type { Handlers } from '../../shared/call';
import type { clusterCalls } from '../../shared/calls/cluster';
import { openRun } from '../library/registry';
import { storeLogin } from '../rollouts/cluster/logins';
import { readClusterStatus } from '../training/run-cluster';

export const clusterHandlers: Handlers<typeof clusterCalls> = {
  'cluster.status': async ({ runId }) => readClusterStatus(await openRun(runId)),
  'cluster.login': async ({ url }) => void (await storeLogin(url)),
};
