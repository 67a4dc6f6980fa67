import { afterItsRun, type ClusterStatus, clusterStatusSchema, type WorkerRow } from '../../shared/cluster';
import type { Risk } from '../../shared/consent';
import { parseRedisUrl } from '../../shared/redis-url';
import { ifPresent, readJson, writeJson } from '../files';
import type { ClusterOptions } from '../rollouts/workers';
import type { RunFolder } from './folder/run-folder';

const STATUS_FILE = 'workers.json';
const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/;

interface Watcher {
  waitingFor?: string;
}

const lastRows = new WeakMap<Watcher, WorkerRow[]>();

/** Sends a run's rollouts to the Redis server that it names, if any, and keeps its list of workers on disk. */
export function clusterOf(run: RunFolder, redis: string | undefined, progress: Watcher): ClusterOptions | undefined {
  // A run that is stopped measures its result with a new coordinator, whose counts start at zero.
  const earlier = new Map(lastRows.get(progress)?.map((row) => [row.id, afterItsRun(row)]));
  const onStatus = (status: ClusterStatus): Promise<void> => {
    const rows = new Map(earlier);
    for (const row of status.workers) {
      const { rollouts = 0, failures = 0 } = earlier.get(row.id) ?? {};
      rows.set(row.id, { ...row, rollouts: row.rollouts + rollouts, failures: row.failures + failures });
    }
    const workers = [...rows.values()];
    lastRows.set(progress, workers);
    progress.waitingFor = status.waitingFor;
    return writeJson(run.file(STATUS_FILE), { ...status, workers });
  };
  return redis === undefined ? undefined : { redis, onStatus };
}

export function readClusterStatus(run: RunFolder): Promise<ClusterStatus | undefined> {
  return ifPresent(readJson(run.file(STATUS_FILE), clusterStatusSchema));
}

/** Somebody else's config must not send the user's code away unasked. */
export function risksOfRedis(url: string | undefined): Risk[] {
  const server = url === undefined ? undefined : parseRedisUrl(url);
  if (!server || LOOPBACK.test(server.host)) return [];
  return [
    { origin: 'The Redis setting', effect: "sends the corpus's modules to this server", words: [server.address] },
  ];
}
