import { compareAssembly } from './assembly';
import { shuffleFeatures } from './permutation';

/** What inspecting a run gives to the worker threads, beside rollouts. */
export const inspectTasks = { compareAssembly, shuffleFeatures };
