import { fitCalls } from '../../problems/inlining/flips/fit';
import { updatePpo } from './ppo-update';
import { fitRows } from './supervised';

/** The gradient work that learners hand to a worker thread. */
export const fittingTasks = { fitCalls, fitRows, updatePpo };
export type FittingTasks = typeof fittingTasks;
