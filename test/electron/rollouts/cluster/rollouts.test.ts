import { execa } from 'execa';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type Compiler, findCompiler } from '../../../../electron/compiler/toolchain';
import type { CorpusModule } from '../../../../electron/corpus/module';
import { scanCorpus } from '../../../../electron/corpus/scan';
import { encode } from '../../../../electron/rollouts/cluster/codec';
import { hashOf, keys } from '../../../../electron/rollouts/cluster/protocol';
import { Session } from '../../../../electron/rollouts/cluster/session';
import { withWorkers, type Workers } from '../../../../electron/rollouts/workers';
import type { ClusterStatus } from '../../../../shared/cluster';
import { parseRedisUrl } from '../../../../shared/redis-url';
import { type Started, startWorker, stopAll, TestRedis, until } from '../../../support/cluster';
import { smallCorpus } from '../../../support/corpora';
import { tempFolder } from '../../../support/temp';
import { findClang19 } from '../../../support/tools';
import { constantPolicy } from '../../policy/constant-policy';

const clang19 = await findClang19();
const never = new AbortController().signal;
const PLAIN = { kind: 'plain' } as const;
let redis: TestRedis;
let compiler: Compiler;
let modules: CorpusModule[];
let status: ClusterStatus | undefined;
let workers: Started[] = [];

beforeAll(async () => {
  [redis, compiler] = await Promise.all([TestRedis.start(), findCompiler()]);
  modules = (await scanCorpus(await smallCorpus())).modules.sort((a, b) => a.bitcodeBytes - b.bitcodeBytes);
});
afterEach(async () => {
  for (const worker of workers) expect(await worker.stop(), worker.output).toBe(0);
  [workers, status] = [[], undefined];
  expect(await redis.keys()).toEqual([]);
});
afterAll(stopAll);

function join(args: string[] = [], home = tempFolder()): Started {
  workers.push(startWorker(['--redis', redis.url, ...args], { WHITTLE_HOME: home }));
  return workers[workers.length - 1];
}

function remotely<T>(work: (workers: Workers) => Promise<T>, signal = never): Promise<T> {
  const cluster = { redis: redis.url, onStatus: (latest: ClusterStatus) => void (status = latest) };
  return withWorkers({ problem: 'inlining', cache: false, cluster }, signal, work);
}

function locally<T>(work: (workers: Workers) => Promise<T>): Promise<T> {
  return withWorkers({ problem: 'inlining', cache: false, jobs: 1 }, never, work);
}

/** A ThinLTO module with a sample profile, as a corpus would hold it. */
async function thinModule(): Promise<CorpusModule> {
  const cwd = tempFolder();
  writeFileSync(
    `${cwd}/thin.c`,
    'int g(int); static int f(int x) { return g(g(x)); } int h(int x) { return f(x) * f(x + 2); }',
  );
  writeFileSync(`${cwd}/thin.prof`, 'h:1000:10\n 0: 500\n');
  await execa(compiler.path, ['-Oz', '-flto=thin', '-c', 'thin.c', '-o', 'thin.o'], { cwd });
  await execa(
    compiler.path,
    ['-fuse-ld=lld', '-flto=thin', '-shared', '-nostdlib', '-Wl,--thinlto-index-only', 'thin.o'],
    { cwd },
  );
  const [bitcode, thinltoIndex] = [`${cwd}/thin.o`, `${cwd}/thin.o.thinlto.bc`];
  const flags = [
    '-cc1',
    '-emit-obj',
    '-Oz',
    `-fprofile-sample-use=${cwd}/thin.prof`,
    `-fthinlto-index=${thinltoIndex}`,
    '-mllvm',
    '-thinlto-assume-merged',
  ];
  return { name: 'thin', bitcode, thinltoIndex, bitcodeBytes: 1, flags };
}

test('a worker gives the results and objects that a thread gives, and each file and policy is sent once', async () => {
  const home = tempFolder();
  join([], home);
  const thin = await thinModule();
  const [first, second] = modules;
  const policy = constantPolicy(true);
  const work = async (pool: Workers) => {
    const keepObjectAt = path.join(tempFolder(), 'kept.o');
    const results = await Promise.all([
      pool.rollout(first, { kind: 'heuristic' }),
      pool.rollout(first, { kind: 'greedy', policy }, { trace: true, askHeuristic: true }),
      pool.rollout(second, { kind: 'greedy', policy, flips: [0] }, { keepObjectAt, background: true }),
      pool.rollout(thin, PLAIN),
    ]);
    return { results, object: readFileSync(keepObjectAt) };
  };
  const remote = await remotely(async (pool) => {
    const outcome = await work(pool);
    const stored = (await redis.keys('*:blob:*')).map((key) => key.slice(-64));
    expect(stored.sort()).toEqual([...readdirSync(`${home}/fetched`), hashOf(encode(policy))].sort());
    expect(stored).toHaveLength(6);
    return outcome;
  });
  expect(remote.results.map(({ ok }) => ok)).toEqual([true, true, true, true]);
  expect(remote).toEqual(await locally(work));
  expect(status?.workers).toMatchObject([{ jobs: 1, rollouts: 4, failures: 0 }]);

  await remotely(async (pool) => {
    expect(await pool.rollout(thin, PLAIN)).toEqual(remote.results[3]);
    expect(await redis.keys('*:blob:*')).toEqual([]);
  });
});

test("a failure on a worker comes with a reproducer that works on the coordinator's files", async () => {
  const home = tempFolder();
  join([], home);
  const bitcode = path.join(tempFolder(), 'torn.bc');
  writeFileSync(bitcode, readFileSync(modules[0].bitcode).subarray(0, 2000));
  const result = await remotely((pool) =>
    pool.rollout({ ...modules[0], bitcode }, { kind: 'greedy', policy: constantPolicy(true) }),
  );
  if (result.ok) throw new Error('Torn bitcode was compiled.');
  expect(status?.workers).toMatchObject([{ failures: 1, note: expect.stringContaining('clang exited with code 1') }]);
  expect(result.reproducer).not.toContain(home);
  const again = await execa('sh', ['-c', result.reproducer], { cwd: tempFolder(), reject: false });
  expect([again.exitCode, again.stderr]).toEqual([1, result.stderr]);
});

test('a worker that fails where the coordinator does not changes no result, and is turned away', async () => {
  const home = tempFolder();
  writeFileSync(`${home}/fetched`, 'not a folder');
  const worker = join([], home);
  await remotely(async (pool) => {
    const results = await Promise.all(Array.from({ length: 5 }, () => pool.rollout(modules[0], PLAIN)));
    expect(results.every(({ ok }) => ok)).toBe(true);
    await worker.says('5 rollouts in a row failed on the worker but not on the coordinator');
    await until(() => status?.workers[0].state === 'refused');
  });
});

test.skipIf(!clang19)('a worker with another clang is turned away, and both sides say why', async () => {
  const worker = join(['--clang', clang19!]);
  const stop = new AbortController();
  const refused = expect(remotely((pool) => pool.rollout(modules[0], PLAIN), stop.signal)).rejects.toThrow('enough');
  const reason = `The run uses clang ${compiler.version} (build ${compiler.identity.slice(0, 8)}), and the worker clang 19.`;
  await worker.says(reason);
  await until(() => status?.waitingFor?.includes(reason));
  stop.abort(new Error('enough'));
  await refused;
});

test('a build of clang keeps its identity in another place, under another name', async () => {
  const real = realpathSync(compiler.path);
  const prefix = tempFolder();
  mkdirSync(`${prefix}/bin`);
  symlinkSync(path.join(real, '../../lib'), `${prefix}/lib`);
  copyFileSync(real, `${prefix}/bin/clang-copy`);
  expect(await findCompiler(`${prefix}/bin/clang-copy`)).toEqual({ ...compiler, path: `${prefix}/bin/clang-copy` });
});

test('a command that loads a plugin waits for a worker that trusts the run', async () => {
  const wary = join();
  // Any library will do to show that the flag reaches clang.
  const plugin = path.join(tempFolder(), 'plugin.so');
  await execa(compiler.path, ['-shared', '-nostdlib', '-fuse-ld=lld', '-x', 'c', '/dev/null', '-o', plugin]);
  await remotely(async (pool) => {
    const result = pool.rollout({ ...modules[0], flags: [...modules[0].flags, '-load', plugin] }, PLAIN);
    await wary.says(`A command has -load ${hashOf(readFileSync(plugin))}, which loads code into the compiler`);
    await until(() => status?.waitingFor?.includes('--trust'));
    join(['--trust']);
    expect(await result).toMatchObject({ ok: true });
  });
  expect(status?.workers).toMatchObject([{ state: 'refused', rollouts: 0 }, { rollouts: 1 }]);
});

test('a job that Redis drops is sent again, and a full Redis is waited for', async () => {
  await remotely(async (pool) => {
    const result = pool.rollout(modules[0], PLAIN);
    await until(() => status?.waitingFor?.endsWith(`whittle worker --redis ${redis.url}`));
    const [job] = await redis.keys('*:r0');
    await redis.ask((client) => client.del(job));
    await until(async () => (await redis.keys('*:r0')).length === 1);
    await redis.ask((client) => client.config('SET', 'maxmemory', '1'));
    await until(() => status?.waitingFor?.includes('OOM'));
    await redis.ask((client) => client.config('SET', 'maxmemory', '0'));
    join();
    expect(await result).toMatchObject({ ok: true });
  });
});

test('a worker and a run can end while Redis has gone', async () => {
  const worker = join();
  await remotely(async () => {
    await worker.says('Joined run');
    await redis.kill();
    await worker.says('Cannot reach Redis');
    expect(await worker.stop()).toBe(0);
  });
  await redis.restart();
});

test('Redis holds a bounded share of a large step', async () => {
  const stop = new AbortController();
  await remotely(async (pool) => {
    const results = Promise.allSettled(Array.from({ length: 5000 }, () => pool.rollout(modules[0], PLAIN)));
    const queued = async () => (await redis.keys('*:r[0-9]*')).length;
    await until(async () => (await queued()) >= 256);
    // The next report is a second away, which is time enough to send more.
    status = undefined;
    await until(() => status?.pending === 5000);
    expect(await queued()).toBe(256);
    stop.abort(new Error('enough'));
    expect((await results).every((result) => result.status === 'rejected')).toBe(true);
  }, stop.signal);
});

test('old blobs make room, and what a dead coordinator left is cleared by the next', async () => {
  const build = { version: '1', identity: 'x' };
  const session = await Session.open(
    parseRedisUrl(redis.url),
    { clang: build, whittle: build, refusals: {} },
    [],
    never,
  );
  for (const hash of ['old', 'new']) await session.putBlob({ hash, bytes: Buffer.alloc(33 * 2 ** 20) });
  await until(() => !session.isBlobFresh('new'));
  await session.trimBlobs();
  expect(await redis.keys('*:blob:*')).toEqual([keys.blob(session.id, 'new')]);

  session.drop();
  expect(await redis.ask((client) => client.ttl(keys.offer(session.id)))).toBeGreaterThan(0);
  await redis.ask((client) => client.expire(keys.offer(session.id), 0));
  await remotely(async () => expect(await redis.keys(keys.all(session.id))).toEqual([]));
});
