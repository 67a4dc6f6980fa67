// Remote workers against local threads, and what a rollout costs the coordinator and Redis. `--tiny` only checks that it runs.
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { serialize } from 'node:v8';
import { build } from 'esbuild';
import { nodeOptions } from '../../build/node-options.js';
import type { CorpusModule } from '../../electron/corpus/module';
import { scanCorpus } from '../../electron/corpus/scan';
import type { Policy } from '../../electron/policy/policy';
import { loadPolicy } from '../../electron/policy/policy-file';
import type { RolloutOptions, RolloutResult } from '../../electron/rollouts/job';
import { withWorkers, type Workers } from '../../electron/rollouts/workers';
import { quantile } from '../../shared/statistics';
import { whittleOk } from '../support/cli';
import { Started, startWorker, stopAll, TestRedis } from '../support/cluster';
import { leveldbCorpus, SMALL_MODULES, smallCorpus } from '../support/corpora';
import { tempFolder } from '../support/temp';
import type { Table } from './table';

interface Bench {
  redis: TestRedis;
  modules: CorpusModule[];
  policy: Policy;
  isTiny: boolean;
}

const never = new AbortController().signal;
const KINDS = { traced: { trace: true }, sizes: { sizesOnly: true } };
const LOCAL = { problem: 'inlining', jobs: 2, cache: false } as const;

export default async function cluster(flags: string[]): Promise<Table[]> {
  const isTiny = flags.includes('--tiny');
  const { modules } = await scanCorpus(await leveldbCorpus(), { subset: isTiny ? SMALL_MODULES.slice(6) : undefined });
  const run = tempFolder();
  await whittleOk(['train', '--corpus', await smallCorpus(), '--out', run, '--steps', '1']);
  try {
    const bench = { redis: await TestRedis.start(), modules, policy: await loadPolicy(`${run}/checkpoints/1`), isTiny };
    const { table, rolloutSeconds } = await throughput(bench);
    return [table, await costs(bench, rolloutSeconds)];
  } finally {
    await stopAll();
  }
}

/** Every module `times` over with a new policy, all asked for at once as in a training step. Gives rollouts a second. */
async function step(
  { modules, policy }: Bench,
  workers: Workers,
  options: RolloutOptions,
  times = 1,
  kept?: Map<string, RolloutResult>,
): Promise<number> {
  const actor = { kind: 'greedy', policy: { ...policy } } as const;
  const start = performance.now();
  await Promise.all(
    Array.from({ length: times }, () => modules)
      .flat()
      .map(async (module) => {
        const result = await workers.rollout(module, actor, options);
        if (!result.ok) throw new Error(`${module.name}: ${result.reason}`);
        kept?.set(module.name, result);
      }),
  );
  return (1000 * times * modules.length) / (performance.now() - start);
}

/** The two take turns, so that a change in the machine's load hits both alike. The first round warms them up. */
async function throughput(bench: Bench): Promise<{ table: Table; rolloutSeconds: number }> {
  const rounds = bench.isTiny ? 1 : 7;
  const lent = [1, 2].map(() => startWorker(['--redis', bench.redis.url]));
  const rates: { local: number; remote: number }[] = [];
  const options = { ...LOCAL, cluster: { redis: bench.redis.url } };
  await withWorkers(LOCAL, never, (threads) =>
    withWorkers(options, never, async (workers) => {
      await Promise.all(lent.map((worker) => worker.says('Joined run')));
      for (let round = 0; round <= rounds; round++) {
        rates.push({
          local: await step(bench, threads, KINDS.traced),
          remote: await step(bench, workers, KINDS.traced),
        });
      }
    }),
  );
  await Promise.all(lent.map((worker) => worker.stop()));

  const median = (value: (round: (typeof rates)[number]) => number) => quantile(rates.slice(1).map(value), 0.5);
  const table = {
    title:
      `Steps of ${bench.modules.length} traced LevelDB rollouts, without a cache: ` +
      `medians of ${rounds} rounds. The target is 90%.`,
    rows: [
      {
        'Two threads (rollouts/s)': median(({ local }) => local).toFixed(1),
        'Two one-core workers (rollouts/s)': median(({ remote }) => remote).toFixed(1),
        Share: `${(100 * median(({ local, remote }) => remote / local)).toFixed(1)}%`,
      },
    ],
  };
  return { table, rolloutSeconds: 2 / median(({ remote }) => remote) };
}

/** Under the load of a worker that takes 500 jobs at a time and answers each at once, with a real result. */
async function costs(bench: Bench, rolloutSeconds: number): Promise<Table> {
  const { redis, modules, isTiny } = bench;
  const folder = tempFolder();
  const recorded = { traced: new Map(), sizes: new Map() };
  await withWorkers(LOCAL, never, async (threads) => {
    for (const kind of ['traced', 'sizes'] as const) await step(bench, threads, KINDS[kind], 1, recorded[kind]);
  });
  writeFileSync(path.join(folder, 'results'), serialize(recorded));
  const outfile = path.resolve('dist/replaying-worker.js');
  const entryPoints = ['test/bench/replaying-worker.ts'];
  await build({ ...nodeOptions, entryPoints, outfile, outdir: undefined, splitting: false });
  await new Started(process.execPath, [outfile, redis.url, folder]).says('Connected').finally(() => rmSync(outfile));

  const times = Math.ceil((isTiny ? 2000 : 15_000) / modules.length);
  const rows: Table['rows'] = [];
  await withWorkers({ ...LOCAL, cluster: { redis: redis.url } }, never, async (workers) => {
    for (const [name, options] of [
      ['Observations and call sites', KINDS.traced],
      ['Sizes only', KINDS.sizes],
    ] as const) {
      await step(bench, workers, options, Math.ceil(times / 5));
      const before = await usage(redis);
      const rate = await step(bench, workers, options, times);
      const [own, server, bytes] = (await usage(redis)).map(
        (total, index) => (total - before[index]) / (times * modules.length),
      );
      rows.push({
        Result: name,
        'Rollouts/s here': Math.round(rate),
        'Coordinator CPU (µs)': Math.round(own * 1e6),
        'Workers it feeds': Math.floor(rolloutSeconds / own),
        'Redis CPU (µs)': Math.round(server * 1e6),
        'Workers Redis feeds': Math.floor(rolloutSeconds / server),
        'Into Redis (kB)': (bytes / 1000).toFixed(1),
      });
    }
  });
  const title =
    `The cost of a rollout, and how many one-core workers, at ${Math.round(rolloutSeconds * 1000)} ms a rollout, ` +
    'would fill one core. The aim is 500.';
  return { title, rows };
}

/** CPU seconds of this process and of Redis, and the bytes that Redis has received. */
async function usage(redis: TestRedis): Promise<number[]> {
  const info = await redis.ask((client) => client.info());
  const field = (name: string) => Number(new RegExp(`^${name}:(.*)`, 'm').exec(info)?.[1]);
  const { user, system } = process.cpuUsage();
  return [(user + system) / 1e6, field('used_cpu_user') + field('used_cpu_sys'), field('total_net_input_bytes')];
}
