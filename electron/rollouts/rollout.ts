import type { Decide } from '../compiler/advisor-protocol';
import type { TensorSpec } from '../compiler/tensor-spec';
import type { Trajectory } from '../problems/problem';
import { problems } from '../problems/problems';
import { type PolicyActor, replaying, startActing } from './actor';
import { ModuleCache } from './cache';
import type { Compiled, RolloutJob, RolloutResult } from './job';
import { CompileFailure, type ModuleCompiler } from './module-compiler';
import { observationAt } from './trajectory-recorder';

type Acted = Compiled & { logits?: number[] };

/** One job, from the cache if its decisions have been compiled before. */
export async function runRollout(job: RolloutJob, compiler: ModuleCompiler): Promise<RolloutResult> {
  const compilesBefore = compiler.compiles;
  const cache = job.cacheFolder === undefined || job.keepObjectAt ? undefined : new ModuleCache(job.cacheFolder, job);
  try {
    const { object, trajectory, logits = [] } = 'policy' in job.actor
      ? await withPolicy(job, job.actor, compiler, cache)
      : await withoutPolicy(job, compiler, cache);
    const cost = problems[job.problem].cost(object);
    return {
      ok: true,
      object,
      trajectory: job.sizesOnly ? { ...trajectory, observations: new Float32Array(), sites: undefined } : trajectory,
      logits: Float32Array.from(logits),
      heuristicActions: job.askHeuristic ? await heuristicAlong(trajectory, job, compiler) : undefined,
      best: cache?.lowestCost(cost) ?? cost,
      compiles: compiler.compiles - compilesBefore,
    };
  } catch (error) {
    if (error instanceof CompileFailure) return { ok: false, ...error.failure, compiles: compiler.compiles - compilesBefore };
    throw error;
  }
}

async function withPolicy(job: RolloutJob, actor: PolicyActor, compiler: ModuleCompiler, cache?: ModuleCache): Promise<Acted> {
  let logits: number[] = [];
  const start = (features: TensorSpec[]): Decide => startActing(actor, features, (logits = []));
  const cached = cache?.find(start);
  if (suffices(cached, job)) return { ...cached, logits };
  const compiled = await compiler.compile(job, ({ features }) => start(features));
  cache?.add(compiled);
  return { ...compiled, logits };
}

async function withoutPolicy(job: RolloutJob, compiler: ModuleCompiler, cache?: ModuleCache): Promise<Acted> {
  const cached = cache?.read(job.actor.kind);
  if (suffices(cached, job)) return cached;
  const compiled = job.actor.kind === 'plain' ? await compiler.compile(job) : await echoHeuristic(job, compiler);
  cache?.write(job.actor.kind, compiled);
  if (job.actor.kind === 'heuristic') cache?.add(compiled);
  return compiled;
}

function suffices(cached: Compiled | undefined, job: RolloutJob): cached is Compiled {
  return cached !== undefined && (!job.trace || job.actor.kind === 'plain' || cached.trajectory.sites !== undefined);
}

async function echoHeuristic(job: RolloutJob, compiler: ModuleCompiler): Promise<Compiled> {
  const teacher = await compiler.teacher(job);
  const echo = await compiler.compile(job, ({ features }) => {
    const choice = columnOf(features, teacher.feature);
    return (observation) => observation[choice];
  }, teacher.flags);
  if (teacher.overwrites) return compiler.compile(job, () => replaying(echo.trajectory.actions));
  return { ...echo, trajectory: withoutFeature(echo.trajectory, teacher.feature) };
}

/** Takes the same decisions again, while clang tells what its heuristic would have done at each. */
async function heuristicAlong({ actions }: Trajectory, job: RolloutJob, compiler: ModuleCompiler): Promise<Uint8Array> {
  const teacher = await compiler.teacher(job);
  const { trajectory } = await compiler.compile({ ...job, trace: false, keepObjectAt: undefined }, () => replaying(actions), teacher.flags);
  const choice = columnOf(trajectory.features, teacher.feature);
  return actions.map((_, index) => observationAt(trajectory, index)[choice]);
}

function withoutFeature(trajectory: Trajectory, name: string): Trajectory {
  const { features, observations } = trajectory;
  const column = columnOf(features, name);
  return { ...trajectory, features: features.toSpliced(column, 1), observations: observations.filter((_, at) => at % features.length !== column) };
}

function columnOf(features: TensorSpec[], name: string): number {
  return features.findIndex((feature) => feature.name === name);
}
