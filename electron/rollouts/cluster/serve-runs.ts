import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { messageOf } from '../../../shared/errors';
import type { RedisServer } from '../../../shared/redis-url';
import { connect, redisOptions, Unreachable } from './connection';
import { BEAT_MS, mismatch, type Setup, setupWith } from './protocol';
import { liveOffers } from './sessions';
import { Shift, type Workshop } from './worker-session';

const GOODBYE_MS = 3000;

/** Works for every run on a Redis server until `signal` aborts. An outage is waited out; a refused login throws. */
export async function serveRuns(server: RedisServer, workshop: Workshop, signal: AbortSignal): Promise<void> {
  const setup = await setupWith(workshop.compiler);
  let lastComplaint: string | undefined;
  const complain = (complaint: string): void => {
    if (complaint !== lastComplaint && !signal.aborted) workshop.log(`${complaint} Trying again every second.`);
    lastComplaint = complaint;
  };
  while (!signal.aborted) {
    const redis = await connect(server, signal).catch((error: unknown) => {
      if (!(error instanceof Unreachable) && !signal.aborted) throw error;
      return complain(messageOf(error));
    });
    if (redis) {
      workshop.log(`Connected to ${server.address}. Waiting for runs.`);
      lastComplaint = undefined;
      await attend(redis, server, setup, workshop, signal).catch((error: unknown) => complain(`Lost Redis: ${messageOf(error)}`));
    }
    await pause(signal);
  }
}

async function attend(redis: Redis, server: RedisServer, setup: Setup, workshop: Workshop, signal: AbortSignal): Promise<void> {
  const shifts = new Map<string, Shift>();
  // A server that has hung must not keep the worker from leaving.
  const hangUpSoon = (): void => void setTimeout(() => redis.disconnect(), GOODBYE_MS).unref();
  signal.addEventListener('abort', hangUpSoon);
  try {
    for (; !signal.aborted; await pause(signal)) {
      const offers = await liveOffers(redis);
      for (const [session, offer] of offers) {
        const isNew = !shifts.has(session);
        const shift = shifts.get(session) ?? new Shift(session, redis, workshop);
        shifts.set(session, shift);
        const refusal = mismatch(offer, setup) ?? offer.turnedAway[workshop.id];
        if (refusal) await shift.refuse(refusal);
        await shift.sayHere();
        if (isNew && !refusal) shift.start(redisOptions(server));
      }
      for (const [session, shift] of shifts) {
        if (offers.has(session)) continue;
        shifts.delete(session);
        await shift.end();
        workshop.log(`Run ${session} has ended, after ${shift.rollouts} rollouts here.`);
      }
    }
  } finally {
    await Promise.allSettled(Array.from(shifts.values(), (shift) => shift.end()));
    signal.removeEventListener('abort', hangUpSoon);
    redis.disconnect();
  }
}

function pause(signal: AbortSignal): Promise<void> {
  return sleep(BEAT_MS, undefined, { signal }).catch(() => undefined);
}
