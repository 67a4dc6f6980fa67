import { RunObjective } from '../../electron/evaluation/objective';
import type { StepContext } from '../../electron/learners/learner';
import { problems } from '../../electron/problems/registry';
import { runConfigSchema } from '../../electron/training/folder/config-schema';
import { learnerSettingsOf, type RunConfigInput } from '../../shared/run-config';
import { rolloutsOf } from './rollouts';
import { tempFolder } from './temp';

/** Step 1 on the first `count` modules of a corpus, with the real clang, in this thread. */
export async function stepContext(
  corpus: string,
  count: number,
  settings: Partial<RunConfigInput> = {},
): Promise<StepContext> {
  const config = runConfigSchema.parse({ corpora: [{ path: corpus }], ...settings });
  const { modules: found, rollout } = await rolloutsOf(corpus, config.problem);
  const modules = await Promise.all(
    found.slice(0, count).map(async (module, position) => ({
      ...module,
      corpus: 0,
      position,
      id: String(position),
      baseline: await rollout(module, { kind: 'plain' }),
    })),
  );
  const cacheFolder = tempFolder();
  return {
    config,
    modules,
    step: 1,
    settings: learnerSettingsOf(config),
    problem: problems[config.problem],
    objective: new RunObjective(config, modules),
    seed: (...key) => key.join(),
    rollout: async (module, actor, request) => ({
      module,
      rollout: await rollout(module, actor, { ...request, cacheFolder }),
    }),
    compute: async (task, input) => task.run(input, tempFolder()),
  } as StepContext;
}
