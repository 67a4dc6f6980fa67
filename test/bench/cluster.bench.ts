// Remote workers against local threads, and what a rollout costs the coordinator and Redis. `--tiny` only checks that it runs.
import { scanCorpus } from '../../electron/corpus/scan';
import { loadPolicy } from '../../electron/policy/policy-file';
import type { Actor } from '../../electron/rollouts/actor';
import type { RolloutOptions } from '../../electron/rollouts/job';
import { withWorkers, type Workers } from '../../electron/runs/workers';
import { quantile } from '../../shared/statistics';
import { whittleOk } from '../support/cli';
import { startWorker, stopAll, TestRedis } from '../support/cluster';
import { leveldbCorpus, SMALL_MODULES, smallCorpus } from '../support/corpora';
import { tempFolder } from '../support/temp';
import type { Table } from './table';

const never = new AbortController().signal;

export default async function cluster(flags: string[]): Promise<Table[]> {
  const isTiny = flags.includes('--tiny');
  const [rounds, cachedRollouts] = isTiny ? [1, 300] : [7, 8000];
  const { modules } = await scanCorpus(await leveldbCorpus(), { subset: isTiny ? SMALL_MODULES.slice(6) : undefined });
  const run = tempFolder();
  await whittleOk(['train', '--corpus', await smallCorpus(), '--out', run, '--steps', '1']);
  const policy = await loadPolicy(`${run}/checkpoints/1`);

  /** Every module `times` over, all asked for at once as in a training step. Gives rollouts a second. */
  async function step(workers: Workers, actor: Actor, options: RolloutOptions, times = 1): Promise<number> {
    const start = performance.now();
    await Promise.all(Array.from({ length: times }, () => modules).flat().map(async (module) => {
      const result = await workers.rollout(module, actor, options);
      if (!result.ok) throw new Error(`${module.name}: ${result.reason}`);
    }));
    return (1000 * times * modules.length) / (performance.now() - start);
  }

  try {
    const redis = await TestRedis.start();
    const remote = { problem: 'inlining', cluster: { redis: redis.url } } as const;
    const env = { WHITTLE_HOME: tempFolder() };
    const lent = [startWorker(['--redis', redis.url], env), startWorker(['--redis', redis.url], env)];

    // The two take turns, so that a change in the machine's load hits both alike. The first round warms them up.
    const rates = await withWorkers({ problem: 'inlining', jobs: 2, cache: false }, never, (threads) =>
      withWorkers({ ...remote, cache: false }, never, async (workers) => {
        await Promise.all(lent.map((worker) => worker.says('Joined run')));
        const measured: { local: number; remote: number }[] = [];
        for (let round = 0; round <= rounds; round++) {
          const actor: Actor = { kind: 'greedy', policy: { ...policy } };
          measured.push({ local: await step(threads, actor, { trace: true }), remote: await step(workers, actor, { trace: true }) });
        }
        return measured.slice(1);
      }));
    const median = (value: (round: (typeof rates)[number]) => number) => quantile(rates.map(value), 0.5);
    const workerSeconds = 2 / median((round) => round.remote);
    const throughput = {
      title: `Steps of ${modules.length} traced LevelDB rollouts, without a cache: medians of ${rounds} rounds. The target is 90%.`,
      rows: [{
        'Two threads (rollouts/s)': median((round) => round.local).toFixed(1),
        'Two one-core workers (rollouts/s)': median((round) => round.remote).toFixed(1),
        Share: `${(100 * median((round) => round.remote / round.local)).toFixed(1)}%`,
      }],
    };

    // The workers answer from their caches, which loads the coordinator as many compiling workers would.
    const kinds: Record<string, RolloutOptions> = { 'Traced observations': { trace: true }, Observations: {}, 'Sizes only': { sizesOnly: true } };
    const rows = await withWorkers(remote, never, async (workers) => {
      const times = Math.ceil(cachedRollouts / modules.length);
      const costs = [];
      // Traced last: the cache would give its call sites to the others too.
      for (const [name, options] of Object.entries(kinds).reverse()) {
        for (const warmUp of [1, Math.ceil(times / 4)]) await step(workers, { kind: 'heuristic' }, options, warmUp);
        const before = await usage(redis);
        const rate = await step(workers, { kind: 'heuristic' }, options, times);
        const [own, server, bytes] = (await usage(redis)).map((total, index) => (total - before[index]) / (times * modules.length));
        costs.push({
          Result: name,
          'Measured at (rollouts/s)': Math.round(rate),
          'Coordinator CPU (µs)': Math.round(own * 1e6),
          'Redis CPU (µs)': Math.round(server * 1e6),
          'Into Redis (kB)': (bytes / 1000).toFixed(1),
          'Workers fed': Math.floor(workerSeconds / Math.max(own, server)),
        });
      }
      return costs;
    });
    const title = `The cost of a rollout, and how many one-core workers, at ${Math.round(workerSeconds * 1000)} ms a rollout, `
      + 'would fill a core of the coordinator or of Redis. The aim is 500.';
    return [throughput, { title, rows }];
  } finally {
    await stopAll();
  }
}

/** CPU seconds of this process and of Redis, and the bytes that Redis has received. */
async function usage(redis: TestRedis): Promise<number[]> {
  const info = await redis.ask((client) => client.info());
  const field = (name: string) => Number(new RegExp(`^${name}:(.*)`, 'm').exec(info)?.[1]);
  const { user, system } = process.cpuUsage();
  return [(user + system) / 1e6, field('used_cpu_user') + field('used_cpu_sys'), field('total_net_input_bytes')];
}
