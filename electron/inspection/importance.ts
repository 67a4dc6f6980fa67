import { range } from 'd3-array';
import type { CallContext } from '../../shared/call';
import { UserError } from '../../shared/errors';
import type { FeatureImportance } from '../../shared/inspection';
import { Random } from '../../shared/random';
import { mean } from '../../shared/statistics';
import { observationAt } from '../rollouts/trajectory-recorder';
import type { RunFolder } from '../training/folder/run-folder';
import { checkpointAt } from './checkpoint';
import { shuffleFeaturesTask } from './permutation';
import { withRunCompiler } from './run-compiler';

const MOST_MODULES = 16;
const MOST_DECISIONS = 2000;
const FEATURES_A_TASK = 4;

/** Permutation importance, over the questions that the checkpoint meets in a sample of the run's modules. */
export async function featureImportance(
  run: RunFolder,
  wanted: number | undefined,
  context: CallContext,
): Promise<FeatureImportance> {
  const { step, policy } = await checkpointAt(run, wanted);
  return withRunCompiler(run, context, async (compiler) => {
    const { workers, setup } = compiler;
    const random = new Random('importance');
    const modules = await compiler.modules(
      random.shuffled(setup.modules.filter(({ split }) => split !== 'test')).slice(0, MOST_MODULES),
    );
    compiler.begin("Collecting the policy's decisions", modules.length);
    const results = await Promise.all(
      modules.map((module) => compiler.counted(workers.rollout(module, { kind: 'greedy', policy }))),
    );
    const trajectories = results.flatMap((result) =>
      result.ok && result.trajectory.actions.length > 0 ? [result.trajectory] : [],
    );
    if (trajectories.length === 0)
      throw new UserError('clang asked the policy nothing in these modules. See the Failures tab.');

    const { features } = trajectories[0];
    const met = trajectories.flatMap((trajectory) =>
      Array.from(trajectory.actions, (_, index) => ({ trajectory, index })),
    );
    const observations = random
      .shuffled(met)
      .slice(0, MOST_DECISIONS)
      .map(({ trajectory, index }) => observationAt(trajectory, index).slice());
    const read = new Set(policy.inputs.map(({ feature }) => policy.features.at(feature)?.name));
    const columns = features.flatMap(({ name }, column) => (read.has(name) ? [column] : []));
    const tasks = range(0, columns.length, FEATURES_A_TASK).map((at) => columns.slice(at, at + FEATURES_A_TASK));
    compiler.begin('Shuffling each feature', tasks.length);
    const shares = await Promise.all(
      tasks.map((shuffled) =>
        compiler.counted(workers.compute(shuffleFeaturesTask, { policy, features, observations, shuffled })),
      ),
    );
    const ranked = shares
      .flat()
      .map((rounds, at) => ({
        name: features[columns[at]].name,
        mean: mean(rounds),
        low: Math.min(...rounds),
        high: Math.max(...rounds),
      }))
      .sort((a, b) => b.mean - a.mean);
    return { step, modules: trajectories.length, decisions: observations.length, features: ranked };
  });
}
