import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeJson } from '../../../../electron/files';
import { readDetail } from '../../../../electron/library/detail';
import { loadPolicy } from '../../../../electron/policy/policy-file';
import { RunFolder } from '../../../../electron/training/folder/run-folder';
import { readClusterStatus } from '../../../../electron/training/run-cluster';
import { CLI, whittle, whittleOk } from '../../../support/cli';
import { freePort, Started, startWorker, stopAll, TestRedis, until } from '../../../support/cluster';
import { SMALL_MODULES, smallCorpus } from '../../../support/corpora';
import { faultyClang } from '../../../support/faulty-clang';
import { tempFolder } from '../../../support/temp';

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
  await writeJson(config, {
    corpora: [{ path: await smallCorpus(), subset: SMALL_MODULES.slice(5) }],
    steps: 2,
    cache: false,
    hiddenUnits: [8],
    learner: 'es',
    es: { directions: 3, modulesPerStep: 2, sigma: 1 },
  });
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

  const train = new Started(
    process.execPath,
    [CLI, 'train', '--config', config, '--out', remote.root, '--redis', url],
    TLS,
  );
  const doneBy = async ({ child }: Started) =>
    (await readClusterStatus(remote))?.workers.find(({ name }) => name.endsWith(`:${child.pid}`))?.rollouts ?? 0;
  const isAtWork = async () => (await redis.keys('*:lock')).length > 0;
  /** Stops a worker at a moment when it holds a job. */
  const freeze = (worker: Started) =>
    until(async () => {
      worker.child.kill('SIGSTOP');
      return (await isAtWork()) || !worker.child.kill('SIGCONT');
    });
  await train.says(`Waiting for a worker. Start one with: whittle worker --redis ${address}`);

  const killed = startWorker(['--redis', url], TLS);
  await freeze(killed);
  await killed.stop('SIGKILL');
  const leaver = startWorker([], { ...TLS, WHITTLE_REDIS_URL: url });
  await train.says('step 0');
  await freeze(leaver);
  const left = leaver.stop('SIGINT');
  leaver.child.kill('SIGCONT');
  expect(await left).toBe(0);
  expect(await isAtWork()).toBe(false);

  const survivor = startWorker(['--redis', url], TLS);
  await freeze(survivor);
  await redis.kill();
  survivor.child.kill('SIGCONT');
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
  // A worker's bitcode is named by its hash.
  clang.inject("*' -x ir '*", 'echo "# another build" >> "$0"');
  const args = [
    'train',
    '--config',
    config,
    '--out',
    path.join(folder, 'replaced'),
    '--redis',
    url,
    '--clang',
    clang.path,
  ];
  const train = new Started(process.execPath, [CLI, ...args], TLS);
  await worker.says(`The compiler ${clang.path} changed`);
  expect((await worker.child).exitCode).toBe(1);
  await train.stop('SIGKILL');
});
