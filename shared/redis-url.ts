import * as z from 'zod';
import { UserError } from './errors';

export interface RedisLogin {
  username?: string;
  password?: string;
}

export interface RedisServer extends RedisLogin {
  /** The URL without its login: the only form that is stored with a run or shown. */
  address: string;
  host: string;
  port: number;
  db: number;
  tls: boolean;
}

const DEFAULT_PORT = 6379;
/** The login runs to the last `@`, so that a password may hold `@`, `/` or `#` unescaped. */
const URL_PARTS =
  /^(?:(?:redis|valkey)(s?):\/\/|(?!\w+:\/))(?:(.*)@)?([\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?(?:\/(\d{0,4}))?$/i;
// It never quotes the text, which may hold a password.
const EXPECTED = 'Write the Redis URL as redis://[[user]:password@]host[:port][/database], or with rediss:// for TLS.';

export const redisUrlSchema = z
  .string()
  .max(4096)
  .refine((url) => readUrl(url) !== undefined, EXPECTED);

export function parseRedisUrl(url: string): RedisServer {
  const server = readUrl(url);
  if (!server) throw new UserError(EXPECTED);
  return server;
}

/** What may be shown of a URL, even of one that is half typed. */
export function shownAddress(url: string): string {
  return readUrl(url)?.address ?? '…';
}

function readUrl(url: string): RedisServer | undefined {
  const [, secure, login, name, portText, dbText] = URL_PARTS.exec(url.trim()) ?? [];
  const [port, db] = [Number(portText ?? DEFAULT_PORT), Number(dbText ?? 0)];
  if (!name || port < 1 || port > 65_535) return undefined;
  const host = name.toLowerCase();
  const address = `${secure ? 'rediss' : 'redis'}://${host}:${port}${db ? `/${db}` : ''}`;
  return {
    address,
    host: host.replace(/^\[|\]$/g, ''),
    port,
    db,
    tls: Boolean(secure),
    ...(login ? readLogin(login) : {}),
  };
}

/** As in `redis-cli`, a login without a colon is a password. */
function readLogin(login: string): RedisLogin {
  const colon = login.indexOf(':');
  return {
    username: colon > 0 ? unescaped(login.slice(0, colon)) : undefined,
    password: unescaped(login.slice(colon + 1)),
  };
}

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A `%` that starts no escape stands for itself.
    return text;
  }
}
