import type { Handlers } from '../../shared/call';
import type { clusterCalls } from '../../shared/calls/cluster';
import { storeLogin } from '../rollouts/remote/logins';
import { openRun } from '../runs/library/registry';
import { readClusterStatus } from '../runs/run-cluster';

export function clusterHandlers(): Handlers<typeof clusterCalls> {
  return {
    'cluster.status': async ({ runId }) => readClusterStatus(await openRun(runId)),
    'cluster.login': async ({ url }) => void await storeLogin(url),
  };
}
