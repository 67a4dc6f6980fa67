// A thread's side of the `WorkerPool`.
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { threadId, workerData } from 'node:worker_threads';
import { messageOf, UserError } from '../../shared/errors';
import type { Reply, Request, TaskMap } from '../rollouts/task';
/** A task's error is a reply too: that keeps its class, and tells it from the death of the thread. */

/** This thread's own folder. When the thread ends, the pool removes it and kills the compilers that run in it. */
export const scratch = path.join(workerData as string, String(threadId));
mkdirSync(scratch);

/** Gives the default export of the thread's entry. */
export function serveTasks(tasks: TaskMap): (request: Request) => Promise<Reply> {
  return async ({ name, input }) => {
    try {
      return { output: await tasks[name](input as never) };
    } catch (error) {
      return { error: messageOf(error), isUserError: error instanceof UserError };
    }
  };
}
