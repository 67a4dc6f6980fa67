// A run's config holds only the address of its Redis server. The login is kept here.
import * as z from 'zod';
import { parseRedisUrl, type RedisLogin, type RedisServer } from '../../../shared/redis-url';
import { ifPresent, readJson, writeWhole } from '../../files';
import { homePath } from '../../paths';

export const URL_VARIABLE = 'WHITTLE_REDIS_URL';
const LOGINS_FILE = 'redis-logins.json';

const loginsSchema = z.object({
  version: z.literal(1),
  logins: z.record(z.string(), z.object({ username: z.string().optional(), password: z.string().optional() })),
});

const held = new Map<string, RedisServer>();

/** Keeps a URL's login in memory, for this process alone, and gives its address. */
export function holdLogin(url: string): string {
  const server = parseRedisUrl(url);
  if (server.password) held.set(server.address, server);
  return server.address;
}

/** Keeps a URL's login in a file that only this user can read, for runs that start later, and gives its address. */
export async function storeLogin(url: string): Promise<string> {
  const { address, username, password } = parseRedisUrl(url);
  if (!password) return address;
  const logins = { ...(await storedLogins()), [address]: { username, password } };
  await writeWhole(homePath(LOGINS_FILE), JSON.stringify({ version: 1, logins }), 0o600);
  return address;
}

/** A login goes only to the address that it was given for, whatever server somebody's config names. */
export async function serverWithLogin(url: string): Promise<RedisServer> {
  const server = parseRedisUrl(url);
  const known = [server, held.get(server.address), serverInEnvironment()];
  return (
    known.find((other) => other?.password && other.address === server.address) ?? {
      ...server,
      ...(await storedLogins())[server.address],
    }
  );
}

function serverInEnvironment(): RedisServer | undefined {
  const url = process.env[URL_VARIABLE];
  return url ? parseRedisUrl(url) : undefined;
}

async function storedLogins(): Promise<Record<string, RedisLogin>> {
  return (await ifPresent(readJson(homePath(LOGINS_FILE), loginsSchema)))?.logins ?? {};
}
