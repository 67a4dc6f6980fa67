import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { messageOf } from '../../../shared/errors';
import type { RedisServer } from '../../../shared/redis-url';
import { connect, redisOptions, Unreachable } from './connection';
import { HEARTBEAT_MS, mismatch, type Setup, setupWith } from './protocol';
import { liveOffers } from './sessions';
import { WorkerSession, type WorkerContext } from './worker-session';

const GOODBYE_MS = 3000;

/** Works for every run on a Redis server until `signal` aborts. An outage is waited out; a refused login throws. */
export async function serveRuns(server: RedisServer, context: WorkerContext, signal: AbortSignal): Promise<void> {
  const setup = await setupWith(context.compiler);
  let lastComplaint: string | undefined;
  const complain = (complaint: string): void => {
    if (complaint !== lastComplaint && !signal.aborted) context.log(`${complaint} Trying again every second.`);
    lastComplaint = complaint;
  };
  while (!signal.aborted) {
    const redis = await connect(server, signal).catch((error: unknown) => {
      if (!(error instanceof Unreachable) && !signal.aborted) throw error;
      return complain(messageOf(error));
    });
    if (redis) {
      context.log(`Connected to ${server.address}. Waiting for runs.`);
      lastComplaint = undefined;
      await serveConnection(redis, server, setup, context, signal).catch((error: unknown) =>
        complain(`Lost Redis: ${messageOf(error)}`),
      );
    }
    await pause(signal);
  }
}

async function serveConnection(
  redis: Redis,
  server: RedisServer,
  setup: Setup,
  context: WorkerContext,
  signal: AbortSignal,
): Promise<void> {
  const sessions = new Map<string, WorkerSession>();
  // A server that has hung must not keep the worker from leaving.
  const hangUpSoon = (): void => void setTimeout(() => redis.disconnect(), GOODBYE_MS).unref();
  signal.addEventListener('abort', hangUpSoon);
  try {
    for (; !signal.aborted; await pause(signal)) {
      const offers = await liveOffers(redis);
      for (const [id, offer] of offers) {
        const isNew = !sessions.has(id);
        const session = sessions.get(id) ?? new WorkerSession(id, redis, context);
        sessions.set(id, session);
        const refusal = mismatch(offer, setup) ?? offer.refusals[context.id];
        if (refusal) await session.refuse(refusal);
        await session.sendHeartbeat();
        if (isNew && !refusal) session.start(redisOptions(server));
      }
      for (const [id, session] of sessions) {
        if (offers.has(id)) continue;
        sessions.delete(id);
        await session.end();
        context.log(`Run ${id} has ended, after ${session.rollouts} rollouts here.`);
      }
    }
  } finally {
    await Promise.allSettled(Array.from(sessions.values(), (session) => session.end()));
    signal.removeEventListener('abort', hangUpSoon);
    redis.disconnect();
  }
}

function pause(signal: AbortSignal): Promise<void> {
  return sleep(HEARTBEAT_MS, undefined, { signal }).catch(() => undefined);
}
