import { fittingTasks } from '../../electron/learners/fitting/tasks';
import type { StepContext } from '../../electron/learners/learner';
import { Objective } from '../../electron/evaluation/objective';
import { type RunConfigInput, runConfigSchema } from '../../shared/run-config';
import { rolloutsOf } from './rollouts';
import { tempFolder } from './temp';

/** Step 1 on the first `count` modules of a corpus, with the real clang, in this thread. */
export async function stepContext(corpus: string, count: number, settings: Partial<RunConfigInput> = {}): Promise<StepContext> {
  const config = runConfigSchema.parse({ corpora: [{ path: corpus }], ...settings });
  const { modules: found, rollout } = await rolloutsOf(corpus, config.problem);
  const modules = await Promise.all(found.slice(0, count).map(async (module, position) => (
    { ...module, corpus: 0, position, id: String(position), baseline: await rollout(module, { kind: 'plain' }) }
  )));
  const cacheFolder = tempFolder();
  return {
    config, modules, step: 1, objective: new Objective(config, modules),
    seed: (...key) => key.join(),
    rollout: async (module, actor, request) => ({ module, rollout: await rollout(module, actor, { ...request, cacheFolder }) }),
    compute: async (name, input) => fittingTasks[name](input as never),
  } as StepContext;
}
