import { execa } from 'execa';
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeJson } from '../../../../electron/files';
import { readDetail } from '../../../../electron/library/detail';
import { loadPolicy } from '../../../../electron/policy/policy-file';
import { RunFolder } from '../../../../electron/training/folder/run-folder';
import { readClusterStatus } from '../../../../electron/training/run-cluster';
import { CLI, whittle, whittleOk } from '../../../support/cli';
import { freePort, Started, startWorker, stopAll, TestRedis, until } from '../../../support/cluster';
import { faultyClang } from '../../../support/faulty-clang';
import { tempFolder } from '../../../support/temp';
import { tinyCorpus } from '../../../support/tiny-corpus';
import { tinyConfig } from '../../../support/trials';

const PASSWORD = 'hunter/2@#swordfish';
const folder = tempFolder();
const config = path.join(folder, 'config.json');
const certificate = path.join(folder, 'certificate.pem');
const key = path.join(folder, 'key.pem');
const TLS = { WHITTLE_REDIS_CA: certificate, WHITTLE_REDIS_CERT: certificate, WHITTLE_REDIS_KEY: key };
let redis: TestRedis;
let address: string;
let url: string;

beforeAll(async () => {
  await execa('openssl', [
    'req',
    '-x509',
    '-newkey',
    'ec',
    '-pkeyopt',
    'ec_paramgen_curve:prime256v1',
    '-nodes',
    '-days',
    '2',
    '-subj',
    '/CN=test',
    '-addext',
    'subjectAltName=IP:127.0.0.1',
    '-keyout',
    key,
    '-out',
    certificate,
  ]);
  const port = await freePort();
  const settings = [
    '--tls-port',
    String(port),
    '--tls-cert-file',
    certificate,
    '--tls-key-file',
    key,
    '--tls-ca-cert-file',
    certificate,
  ];
  redis = await TestRedis.start({ password: PASSWORD, settings });
  address = `rediss://127.0.0.1:${port}`;
  url = address.replace('//', `//:${PASSWORD}@`);
  await writeJson(
    config,
    tinyConfig(await tinyCorpus(), { steps: 2, cache: false, learner: 'es', timeoutSeconds: 600 }),
  );
});
afterAll(stopAll);

function everythingIn(root: string): string {
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) => path.join(root, name));
  return files
    .filter((file) => statSync(file).isFile())
    .map((file) => readFileSync(file, 'latin1'))
    .join('\n');
}

test('workers come, leave and die and Redis loses everything, and the weights are those of a local run', async () => {
  const [local, remote] = ['local', 'remote'].map((name) => new RunFolder(path.join(folder, name)));
  await whittleOk(['train', '--config', config, '--out', local.root, '--jobs', '1']);

  const clang = await faultyClang();
  const train = new Started(
    process.execPath,
    [CLI, 'train', '--config', config, '--out', remote.root, '--redis', url, '--clang', clang.path],
    TLS,
  );
  const doneBy = async ({ child }: Started) =>
    (await readClusterStatus(remote))?.workers.find(({ name }) => name.endsWith(`:${child.pid}`))?.rollouts ?? 0;
  const isAtWork = async () => (await redis.keys('*:lock')).length > 0;
  const [held, released] = ['held', 'released'].map((name) => path.join(clang.folder, name));
  /** Starts a worker, and waits until it is stuck in the first compile that begins once the run has the file `name`. */
  const stuckWorker = async (name: string, args: string[], env = {}) => {
    rmSync(held, { force: true });
    const wait = `touch ${held}; until [ -e ${released} ]; do sleep 0.2; done`;
    clang.inject('*/fetched/*', `if [ -e ${remote.file(name)} ]; then ${wait}; fi`);
    const worker = startWorker([...args, '--clang', clang.path], { ...TLS, ...env });
    await until(() => existsSync(held));
    expect(await isAtWork()).toBe(true);
    return worker;
  };
  await train.says(`Waiting for a worker. Start one with: whittle worker --redis ${address}`);

  const killed = await stuckWorker('config.json', ['--redis', url]);
  await killed.stop('SIGKILL');
  // The state is first saved when step 0 ends, so this one has done the job of the other by then.
  const leaver = await stuckWorker('state.json', [], { WHITTLE_REDIS_URL: url });
  expect(await leaver.stop('SIGINT')).toBe(0);
  expect(await isAtWork()).toBe(false);

  const survivor = await stuckWorker('state.json', ['--redis', url]);
  await redis.kill();
  writeFileSync(released, '');
  await until(async () => (await remote.status()).activity.startsWith(`Waiting for Redis at ${address}`));
  await redis.restart();
  expect((await train.child).exitCode, train.output).toBe(0);

  expect(await loadPolicy(remote.checkpoint(2))).toEqual(await loadPolicy(local.checkpoint(2)));
  expect(await loadPolicy(remote.checkpoint(2))).not.toEqual(await loadPolicy(remote.checkpoint(0)));
  const learned = async (run: RunFolder) =>
    (await run.metrics()).map((step) => [step.reward_mean, step.approx_entropy, step.failures]);
  expect(await learned(remote)).toEqual(await learned(local));
  expect((await remote.result())?.splits).toEqual((await local.result())?.splits);
  expect(Math.min(await doneBy(leaver), await doneBy(survivor))).toBeGreaterThan(0);
  await survivor.says('has ended');
  expect(await redis.keys()).toEqual([]);

  const resumed = ['train', '--resume', remote.root, '--steps', '2'];
  const refused = await whittle([...resumed.slice(0, 3), '--steps', '3'], { env: TLS });
  expect(refused.stderr).toContain(`Redis at ${address} needs a password`);
  await whittleOk(resumed, { env: { ...TLS, WHITTLE_REDIS_URL: url } });

  expect((await remote.config()).redis).toBe(address);
  const said = [train, killed, leaver, survivor].map(({ output }) => output);
  const kept = [everythingIn(remote.root), everythingIn(process.env.WHITTLE_HOME!), (await readDetail(remote)).command];
  expect([...said, ...kept].filter((text) => text.includes('swordfish'))).toEqual([]);

  await redis.kill();
  expect(await survivor.stop()).toBe(0);
  await whittleOk([...resumed, '--no-redis']);
  expect((await remote.config()).redis).toBeUndefined();
});

test('a server that cannot be used is named with the cause, and without the password', async () => {
  await redis.restart();
  const closed = `redis://:${PASSWORD}@127.0.0.1:${await freePort()}`;
  const cases: [string[], Record<string, string>, string][] = [
    [['worker', '--redis', url.replace('hunter', 'gatherer')], TLS, 'refused the user name or password'],
    [['worker', '--redis', url], {}, 'WHITTLE_REDIS_CA names the certificate'],
    [['worker', '--redis', url.replace('rediss', 'https')], {}, 'Write the Redis URL as'],
    [['worker', `--reddis=${url}`], {}, 'unknown option'],
    [
      ['train', '--config', config, '--out', path.join(folder, 'unreachable'), '--redis', closed],
      {},
      'Cannot reach Redis at',
    ],
  ];
  for (const [args, env, cause] of cases) {
    const { exitCode, stderr } = await whittle(args, { env: { ...env, WHITTLE_DEBUG: '1' } });
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(cause)]);
    expect(stderr).not.toContain('swordfish');
  }
});

test('a worker whose compiler is replaced says so and leaves', async () => {
  const clang = await faultyClang();
  const worker = startWorker(['--redis', url, '--clang', clang.path], TLS);
  await worker.says('runs clang');
  // The run has its own copy. Were it to see the change too, it might end, and call the worker off, before the worker did.
  const script = path.join(clang.folder, 'clang-of-the-run');
  copyFileSync(clang.path, script);
  clang.inject('*/fetched/*', 'echo "# another build" >> "$0"');
  const args = ['train', '--config', config, '--out', tempFolder(), '--redis', url, '--clang', script];
  const train = new Started(process.execPath, [CLI, ...args], TLS);
  await worker.says(`The compiler ${clang.path} changed`);
  expect((await worker.child).exitCode).toBe(1);
  await train.stop('SIGKILL');
});
