import type { Decide } from '../compiler/advisor-protocol';
import type { TensorSpec } from '../compiler/tensor-spec';
import { type PolicyActor, startActing } from './actor';
import { ModuleCache } from './cache';
import type { Compiled, RolloutJob, RolloutResult } from './job';
import { CompileFailure, type ModuleCompiler } from './module-compiler';
import { followTeacher, teacherAlong } from './teaching';

type Acted = Compiled & { logits?: number[] };

/** One job, from the cache if its decisions have been compiled before. */
export async function runRollout(job: RolloutJob, compiler: ModuleCompiler): Promise<RolloutResult> {
  const compilesBefore = compiler.compiles;
  const cache = job.cacheFolder === undefined || job.keepObjectAt ? undefined : new ModuleCache(job.cacheFolder, job);
  try {
    const { logits = [], ...compiled } = 'policy' in job.actor
      ? await withPolicy(job, job.actor, compiler, cache)
      : await withoutPolicy(job, compiler, cache);
    const { trajectory, cost } = compiled;
    return {
      ok: true,
      ...compiled,
      trajectory: job.sizesOnly ? { ...trajectory, observations: new Float32Array(), sites: undefined } : trajectory,
      logits: Float32Array.from(job.sizesOnly ? [] : logits),
      heuristicActions: job.askHeuristic ? await teacherAlong(trajectory, job, compiler) : undefined,
      best: job.unlimited ? Infinity : cache?.lowestCost(cost) ?? cost,
      compiles: compiler.compiles - compilesBefore,
    };
  } catch (error) {
    if (error instanceof CompileFailure) return { ok: false, ...error.failure, compiles: compiler.compiles - compilesBefore };
    throw error;
  }
}

async function withPolicy(job: RolloutJob, actor: PolicyActor, compiler: ModuleCompiler, cache?: ModuleCache): Promise<Acted> {
  // A model inside clang tells nothing of its decisions, so whatever needs them still goes over the channel.
  if (job.mode === 'development' && job.sizesOnly && actor.kind === 'greedy') return compiler.compileWithModel(job, actor.policy);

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
  const compiled = job.actor.kind === 'plain' ? await compiler.compile(job) : await followTeacher(job, compiler);
  cache?.write(job.actor.kind, compiled);
  if (job.actor.kind === 'heuristic') cache?.add(compiled);
  return compiled;
}

function suffices(cached: Compiled | undefined, job: RolloutJob): cached is Compiled {
  return cached !== undefined && (!job.trace || job.actor.kind === 'plain' || cached.trajectory.sites !== undefined);
}
