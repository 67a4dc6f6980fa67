import type { Task } from '../rollouts/task';
import { fitCallsTask } from './inlining/flips/fit';

/** What the problems' own learners hand to worker threads. */
export const problemTasks: Task[] = [fitCallsTask];
