import pLimit, { type LimitFunction } from 'p-limit';

const queues = new Map<string, LimitFunction>();

/** Runs the work once all earlier work with the same key has ended. */
export function inTurn<T>(key: string, work: () => Promise<T>): Promise<T> {
  const queue = queues.get(key) ?? pLimit(1);
  queues.set(key, queue);
  return queue(work).finally(() => {
    if (queues.get(key) === queue && queue.activeCount + queue.pendingCount === 0) queues.delete(key);
  });
}
