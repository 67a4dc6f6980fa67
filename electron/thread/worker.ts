// The entry of a worker thread. Every core waits for it to load, so nothing here imports zod.
import { measureCostsTask } from '../evaluation/cost-task';
import { compileForLtoTask, linkAndMeasureTask } from '../evaluation/link-tasks';
import { workloadTask } from '../evaluation/profile/workload-task';
import { compareAssemblyTask } from '../inspection/assembly';
import { shuffleFeaturesTask } from '../inspection/permutation';
import { cloneActionsTask } from '../learners/fitting/cloning';
import { updatePpoTask } from '../learners/fitting/ppo-update';
import { updateQTask } from '../learners/fitting/q-update';
import { fitRowsTask } from '../learners/fitting/supervised';
import { problems } from '../problems/registry';
import { problemTasks } from '../problems/tasks';
import { linkPlannedTask } from '../rollouts/plans/link-task';
import { surveyTask } from '../rollouts/plans/survey-task';
import type { Task } from '../rollouts/task';
import { rolloutTasks } from '../rollouts/tasks';
import { Workspace } from '../rollouts/workspace';
import { scratch, serveTasks } from './serve-tasks';

const tasks: Task[] = [
  fitRowsTask,
  updatePpoTask,
  updateQTask,
  cloneActionsTask,
  ...problemTasks,
  measureCostsTask,
  linkAndMeasureTask,
  compileForLtoTask,
  linkPlannedTask,
  surveyTask,
  workloadTask,
  compareAssemblyTask,
  shuffleFeaturesTask,
];

export default serveTasks({
  ...rolloutTasks(new Workspace(scratch, problems)),
  ...Object.fromEntries(tasks.map(({ name, run }) => [name, (input: never) => run(input, scratch)])),
});
