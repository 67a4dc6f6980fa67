import { readdirSync, statSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { homePath } from '../../../../electron/paths';
import { decode, encode } from '../../../../electron/rollouts/cluster/codec';
import { FileStore } from '../../../../electron/rollouts/cluster/file-store';
import { holdLogin, serverWithLogin, storeLogin } from '../../../../electron/rollouts/cluster/logins';
import { hashOf, readMessage } from '../../../../electron/rollouts/cluster/protocol';
import { filesOf, parseJob, JobSerializer, deserializeJob } from '../../../../electron/rollouts/cluster/serialized-job';
import { WorkerRegistry } from '../../../../electron/rollouts/cluster/worker-registry';
import type { RolloutJob } from '../../../../electron/rollouts/job';
import { RunFolder } from '../../../../electron/training/folder/run-folder';
import { clusterOf, readClusterStatus, risksOfRedis } from '../../../../electron/training/run-cluster';
import { tempFolder } from '../../../support/temp';

afterEach(() => vi.unstubAllEnvs());

test('a login is given only to the address that it came with', async () => {
  expect(holdLogin('redis://:held@one')).toBe('redis://one:6379');
  expect(await storeLogin('redis://ann:stored@two')).toBe('redis://two:6379');
  vi.stubEnv('WHITTLE_REDIS_URL', 'rediss://:exported@three');
  const urls = ['one', 'two', 'rediss://three', 'redis://three', 'one:7000', 'redis://:own@two'];
  const servers = await Promise.all(urls.map(serverWithLogin));
  expect(servers.map(({ password }) => password)).toEqual(['held', 'stored', 'exported', undefined, undefined, 'own']);
  expect(statSync(homePath('redis-logins.json')).mode & 0o777).toBe(0o600);
});

test('a server on another machine needs consent, which names no password', () => {
  expect(risksOfRedis('redis://:secret@farm').map(({ words }) => words)).toEqual([['redis://farm:6379']]);
  expect(risksOfRedis('redis://127.0.0.1:7000')).toEqual([]);
});

test('a job travels without a path, and a worker takes none from it', async () => {
  const folder = tempFolder();
  const [bitcode, profile] = [`${folder}/a.bc`, `${folder}/a.prof`];
  for (const file of [bitcode, profile]) writeFileSync(file, file.slice(-4));
  const job: RolloutJob = {
    problem: 'inlining',
    timeoutSeconds: 5,
    compiler: { path: `${folder}/clang`, version: '22', identity: 'x' },
    actor: { kind: 'plain' },
    cacheFolder: folder,
    reproducerFolder: folder,
    keepObjectAt: `${folder}/a.o`,
    module: {
      name: 'a',
      bitcode,
      bitcodeBytes: 4,
      flags: ['-cc1', `-fprofile-sample-use=${profile}`, '-mlink-bitcode-file', bitcode],
    },
  };
  const serializer = new JobSerializer();
  const outgoing = await serializer.serialize(1, job);
  expect(Buffer.from(outgoing.data, 'base64').includes(folder)).toBe(false);

  const serialized = parseJob(outgoing.data);
  const places = {
    compiler: { ...job.compiler, path: '/own/clang' },
    cacheFolder: '/own',
    reproducerFolder: '/own',
    objectFile: '/own/o',
    pathOf: (hash: string) => `/own/${hash}`,
  };
  const received = deserializeJob({ ...serialized, fields: { ...job } }, undefined, places);
  expect(JSON.stringify(received)).not.toContain(folder);
  expect(received.module.flags[1]).toBe(`-fprofile-sample-use=/own/${hashOf(Buffer.from('prof'))}`);
  expect(() => filesOf({ ...serialized, flags: job.module.flags.join('\0') })).toThrow('by its path');
  expect(() =>
    parseJob(encode({ ...serialized, module: { ...serialized.module, bitcode: '../a.bc' } }).toString('base64')),
  ).toThrow();

  writeFileSync(bitcode, 'edited');
  await expect(serializer.read(outgoing, serialized.module.bitcode)).rejects.toThrow('changed during the run');
});

test('fetched files are kept up to the cap, and a damaged one is fetched again', async () => {
  const folder = tempFolder();
  const contents = new Map(
    ['a', 'b', 'c'].map((letter) => Buffer.alloc(100, letter)).map((bytes) => [hashOf(bytes), bytes]),
  );
  const [a, b, c] = contents.keys();
  const fetch = vi.fn(async (hash: string) => contents.get(hash)!);
  const listed = async () => readdirSync(folder).sort();
  const use = (store: FileStore, ...hashes: string[]) =>
    store.withFiles(hashes, fetch, async () => {
      await new Promise((resolve) => setTimeout(resolve, 3));
      return listed();
    });

  const store = new FileStore(folder, 250);
  await Promise.all([use(store, a), use(store, a)]);
  for (const hash of [b, a, c]) await use(store, hash);
  expect(fetch.mock.calls.flat()).toEqual([a, b, c]);
  expect(await listed()).toEqual([a, c].sort());

  writeFileSync(store.pathOf(a), 'torn');
  expect(await use(new FileStore(folder, 0), a, c)).toEqual([a, c].sort());
  expect(fetch.mock.calls.flat()).toEqual([a, b, c, a]);
  expect(await listed()).toEqual([]);
});

test("the registry gives each worker's rate, and notices one that falls silent", () => {
  const registry = new WorkerRegistry();
  for (const worker of ['busy', 'silent']) registry.hear({ kind: 'heartbeat', worker, name: worker, jobs: 4 }, 0);
  expect(registry.jobs).toBe(8);
  for (let task = 0; task < 30; task++) registry.hear({ kind: 'done', worker: 'busy', task, result: {} }, 9000);
  expect(registry.survey(10_000)).toMatchObject([
    { state: 'working', rollouts: 30, rate: 3 },
    { state: 'lost', rate: 0 },
  ]);
  expect(registry.jobs).toBe(4);
});

test("a worker's counts go on when a stopped run measures its result", async () => {
  const [run, progress] = [new RunFolder(tempFolder()), {}];
  const row = { name: 'w', state: 'working', jobs: 1, rollouts: 3, rate: 1, failures: 1 } as const;
  for (const ids of [['gone', 'stays'], ['stays']]) {
    await clusterOf(run, 'farm', progress)?.onStatus?.({
      version: 1,
      pending: 0,
      workers: ids.map((id) => ({ ...row, id })),
    });
  }
  expect((await readClusterStatus(run))?.workers).toMatchObject([
    { state: 'left', rollouts: 3 },
    { state: 'working', rollouts: 6, failures: 2 },
  ]);
});

test('plain data comes back exactly as it was sent', () => {
  const floats = fc
    .array(fc.oneof(fc.float(), fc.integer({ min: -1, max: 256 })))
    .map((values) => Float32Array.from(values));
  const key = fc.string({ unit: 'grapheme' }).filter((name) => name !== '__proto__');
  const values = [
    key,
    floats,
    fc.double(),
    fc.integer(),
    fc.boolean(),
    fc.uint8Array(),
    fc.float64Array(),
    fc.constantFrom(null, undefined),
  ];
  fc.assert(
    fc.property(fc.anything({ key, values, withMap: true }), (value) => {
      expect(decode(encode(value))).toStrictEqual(value);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('bytes that are no message are ignored', () => {
  const message = { kind: 'left', worker: 'w' };
  expect([encode(message), encode(message).subarray(0, 9), encode({ kind: 'done' })].map(readMessage)).toEqual([
    message,
    undefined,
    undefined,
  ]);
});
