import { fitLogistic } from './logistic';
import { updatePpo } from './ppo-update';

/** The gradient work that learners hand to a worker thread. */
export const fittingTasks = { fitLogistic, updatePpo };
export type FittingTasks = typeof fittingTasks;
