import type { Redis } from 'ioredis';
import { keys, type Offer, offerSchema, SESSIONS_KEY, sessionSchema } from './protocol';

/** The offer of each live session. Whoever first sees that a coordinator has died clears up after it. */
export async function liveOffers(redis: Redis): Promise<Map<string, Offer>> {
  const sessions = (await redis.smembers(SESSIONS_KEY)).filter((session) => sessionSchema.safeParse(session).success);
  const texts = sessions.length > 0 ? await redis.mget(sessions.map(keys.offer)) : [];
  const offers = new Map<string, Offer>();
  for (const [index, session] of sessions.entries()) {
    const text = texts[index];
    const offer = text === null ? undefined : readOffer(text);
    if (offer) offers.set(session, offer);
    if (text === null && (await redis.srem(SESSIONS_KEY, session))) await removeSession(redis, session);
  }
  return offers;
}

export async function removeSession(redis: Redis, session: string): Promise<void> {
  // First, so that the workers leave.
  await redis.unlink(keys.offer(session));
  for await (const found of redis.scanStream({ match: keys.all(session), count: 2000 }) as AsyncIterable<string[]>) {
    if (found.length > 0) await redis.unlink(found);
  }
  await redis.srem(SESSIONS_KEY, session);
}

function readOffer(text: string): Offer | undefined {
  try {
    return offerSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
