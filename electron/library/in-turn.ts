const queues = new Map<string, Promise<unknown>>();

/** Runs the work once all earlier work with the same key has ended. */
export function inTurn<T>(key: string, work: () => Promise<T>): Promise<T> {
  const result = (queues.get(key) ?? Promise.resolve()).then(work);
  const ended: Promise<unknown> = result.catch(() => undefined).then(() => queues.get(key) === ended && queues.delete(key));
  queues.set(key, ended);
  return result;
}
