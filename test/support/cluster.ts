import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa, type ResultPromise } from 'execa';
import { Redis } from 'ioredis';
import { cachePath } from '../../build/setup/system.js';
import { locate } from '../../electron/compiler/toolchain-search';
import { CLI } from './cli';
import { tempFolder } from './temp';

const started = new Set<Started>();

/** A program that runs beside a test. */
export class Started {
  output = '';
  readonly child: ResultPromise<{ reject: false }>;

  constructor(program: string, args: string[], env: Record<string, string> = {}) {
    this.child = execa(program, args, { env, reject: false });
    for (const stream of [this.child.stdout, this.child.stderr]) stream.on('data', (text) => (this.output += text));
    started.add(this);
  }

  says(text: string): Promise<void> {
    return until(
      () => this.output.includes(text),
      () => `"${text}" in:\n${this.output}`,
    );
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | undefined> {
    this.child.kill(signal);
    started.delete(this);
    return (await this.child).exitCode;
  }
}

export async function until(holds: () => unknown, what: () => string = () => String(holds)): Promise<void> {
  for (const deadline = Date.now() + 90_000; !(await holds()); await sleep(50)) {
    if (Date.now() > deadline) throw new Error(`Waited in vain for ${what()}`);
  }
}

/** The last to start is the first to stop. */
export async function stopAll(): Promise<void> {
  for (const program of [...started].reverse()) await program.stop('SIGKILL');
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A real server of the test's own, on loopback, that saves nothing. */
export class TestRedis {
  private server?: Started;

  private constructor(
    readonly port: number,
    private readonly settings: string[],
    private readonly password?: string,
  ) {}

  static async start({ password, settings = [] }: { password?: string; settings?: string[] } = {}): Promise<TestRedis> {
    const redis = new TestRedis(
      await freePort(),
      [...settings, ...(password ? ['--requirepass', password] : [])],
      password,
    );
    await redis.restart();
    return redis;
  }

  get url(): string {
    return `redis://127.0.0.1:${this.port}`;
  }

  async kill(): Promise<void> {
    await this.server?.stop('SIGKILL');
  }

  /** Loses everything. */
  async restart(): Promise<void> {
    await this.kill();
    const program = (await locate('redis-server')) ?? (await locate(cachePath('redis/bin/redis-server')));
    if (!program) throw new Error('redis-server is not installed. "npm test" installs it.');
    const place = ['--bind', '127.0.0.1', '--port', String(this.port), '--dir', tempFolder()];
    this.server = new Started(program, [...place, '--save', '', ...this.settings]);
    await this.server.says('Ready to accept connections');
  }

  async ask<T>(question: (client: Redis) => Promise<T>): Promise<T> {
    const client = new Redis({ host: '127.0.0.1', port: this.port, password: this.password, retryStrategy: null });
    return question(client).finally(() => client.disconnect());
  }

  keys(pattern = '*'): Promise<string[]> {
    return this.ask((client) => client.keys(pattern));
  }
}

/** `whittle worker` with one job at a time, and a data folder of its own unless `env` names one. */
export function startWorker(args: string[], env: Record<string, string> = {}): Started {
  return new Started(process.execPath, [CLI, 'worker', '--jobs', '1', ...args], { WHITTLE_HOME: tempFolder(), ...env });
}
