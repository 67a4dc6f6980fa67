import type { Decide } from '../compiler/advisor-protocol';
import { columnOf, type TensorSpec } from '../compiler/tensor-spec';
import { actionSpaceOf, DISTRIBUTIONS } from '../policy/distributions';
import { Layout } from '../policy/layout';
import { ruleOnRows, type RuleTeacher, type Trajectory } from './problem';
import { problems } from '../problems/registry';
import { replaying } from './actor';
import type { Compiled, RolloutJob } from './job';
import type { ModuleCompiler } from './module-compiler';
import { observationAt } from './trajectory-recorder';

/** A compile in which the problem's teacher decides. */
export async function followTeacher(job: RolloutJob, compiler: ModuleCompiler): Promise<Compiled> {
  const { teacher } = problems[job.problem];
  if ('logit' in teacher) return compiler.compile(job, ({ features }) => followRule(job, teacher, features));

  const feed = await compiler.heuristicFeed(job, teacher);
  const echo = await compiler.compile(job, ({ features }) => {
    const choice = columnOf(features, feed.feature);
    return (observation) => observation[choice];
  }, feed.flags);
  if (feed.overwrites) return compiler.compile(job, () => replaying(echo.trajectory.actions));
  return { ...echo, trajectory: withoutFeature(echo.trajectory, feed.feature) };
}

/** What the teacher would have done at each decision. To ask LLVM's heuristic, the same decisions are compiled again. */
export async function teacherAlong(taken: Trajectory, job: RolloutJob, compiler: ModuleCompiler): Promise<Float32Array> {
  const { teacher } = problems[job.problem];
  if ('logit' in teacher) {
    const decide = followRule(job, teacher, taken.features);
    return taken.actions.map((_, index) => decide(observationAt(taken, index), ''));
  }
  const feed = await compiler.heuristicFeed(job, teacher);
  const { trajectory } = await compiler.compile({ ...job, trace: false, keepObjectAt: undefined }, () => replaying(taken.actions), feed.flags);
  const choice = columnOf(trajectory.features, feed.feature);
  return taken.actions.map((_, index) => observationAt(trajectory, index)[choice]);
}

function followRule({ problem }: RolloutJob, teacher: RuleTeacher, features: TensorSpec[]): Decide {
  const layout = new Layout(features);
  const logit = ruleOnRows(teacher, features);
  const { greedy } = DISTRIBUTIONS[actionSpaceOf(features, problems[problem].decision)];
  return (observation) => greedy(layout.score(observation, logit));
}

function withoutFeature(trajectory: Trajectory, name: string): Trajectory {
  const { features, observations } = trajectory;
  const column = columnOf(features, name);
  return {
    ...trajectory,
    features: features.toSpliced(column, 1),
    observations: observations.filter((_, at) => at % features.length !== column),
  };
}
