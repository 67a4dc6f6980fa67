import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { Redis, type RedisOptions } from 'ioredis';
import { messageOf, UserError } from '../../../shared/errors';
import type { RedisServer } from '../../../shared/redis-url';
import { URL_VARIABLE } from './logins';

const CONNECT_MS = 10_000;
/** Every connection is in use every few seconds, so a silence this long means that the network has gone. */
const SILENCE_MS = 30_000;

/** A failure that may pass, unlike a wrong password. */
export class Unreachable extends UserError {}

export function redisOptions({ host, port, db, username, password, tls }: RedisServer): RedisOptions {
  return {
    host,
    port,
    db,
    username,
    password,
    tls: tls ? tlsOptions(host) : undefined,
    keepAlive: 10_000,
    connectTimeout: CONNECT_MS,
    disconnectTimeout: 100,
    maxRetriesPerRequest: null,
  };
}

/** A connection that ends for good when it drops. What it had sent may be lost, so its owner starts over on a new one. */
export async function connect(server: RedisServer, signal: AbortSignal): Promise<Redis> {
  signal.throwIfAborted();
  const redis = new Redis({ ...redisOptions(server), lazyConnect: true, retryStrategy: null });
  let cause: unknown;
  redis.on('error', (error) => (cause ??= error));
  const giveUp = (): void => {
    cause ??= new Error('it does not answer');
    redis.disconnect();
  };
  const timer = setTimeout(giveUp, CONNECT_MS);
  signal.addEventListener('abort', giveUp);
  try {
    await redis
      .connect()
      .then(() => redis.ping())
      .catch((error: unknown) => (cause ??= error));
    if (cause === undefined) {
      redis.stream.setTimeout(SILENCE_MS, () => redis.disconnect());
      return redis;
    }
    redis.disconnect();
    signal.throwIfAborted();
    throw explain(cause, server);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', giveUp);
  }
}

/** The replies of a pipeline or a transaction, or its first error. */
export function repliesOf(results: [Error | null, unknown][] | null): unknown[] {
  return (results ?? []).map(([error, reply]) => {
    if (error) throw error;
    return reply;
  });
}

/** Always a new error: those of ioredis carry the command that failed, which may be the login. */
function explain(error: unknown, { address, password, tls }: RedisServer): UserError {
  const { code = '', name } = error as NodeJS.ErrnoException;
  const message = messageOf(error) || code;
  if (/^(NOAUTH|WRONGPASS)/.test(message)) {
    return new UserError(
      `Redis at ${address} ${password ? 'refused the user name or password' : 'needs a password'}. ` +
        `Give the URL with its login to --redis, in ${URL_VARIABLE}, or on the run's Workers tab.`,
    );
  }
  const cause = password ? message.replaceAll(password, '***') : message;
  if (name === 'ReplyError' && !/^(LOADING|BUSY|ERR max number)/.test(message)) {
    return new UserError(`Redis at ${address} refused the connection: ${cause}`);
  }
  if (/CERT|SIGNATURE|SSL|TLS/.test(code)) {
    return new UserError(
      `TLS to ${address} failed: ${cause.trim()}. WHITTLE_REDIS_CA names the certificate of a private ` +
        "authority, and WHITTLE_REDIS_CERT and WHITTLE_REDIS_KEY a client's. A server without TLS takes redis://.",
    );
  }
  const scheme = tls ? 'it takes TLS, with a client certificate if it asks for one' : 'it does not need rediss://';
  return new Unreachable(
    `Cannot reach Redis at ${address} (${cause.replace(/\.$/, '')}). ` +
      `Check that it runs there, and that ${scheme}.`,
  );
}

function tlsOptions(host: string): ConnectionOptions {
  const [ca, cert, key] = ['WHITTLE_REDIS_CA', 'WHITTLE_REDIS_CERT', 'WHITTLE_REDIS_KEY'].map((variable) => {
    const file = process.env[variable];
    try {
      return file ? readFileSync(file) : undefined;
    } catch (error) {
      throw new UserError(`${variable} must name a PEM file: ${messageOf(error)}`);
    }
  });
  return { ca, cert, key, servername: isIP(host) ? undefined : host };
}
