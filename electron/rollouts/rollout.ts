import type { Advisor } from '../compiler/advisor-protocol';
import { startActing } from './actor';
import { ModuleCache } from './cache';
import type { Compiled, RolloutJob, RolloutResult } from './job';
import { CompileFailure, type ModuleCompiler } from './module-compiler';
import { followTeacher, teacherAlong } from './teaching';

type Acted = Compiled & { logits?: number[] };

/** One job, from the cache if its decisions have been compiled before. */
export async function runRollout(job: RolloutJob, compiler: ModuleCompiler): Promise<RolloutResult> {
  const cache = cacheOf(job);
  return complete(job, compiler, cache, recall(job, cache));
}

/** Jobs that differ only in their modules, which `intoBatches` put together. They ask for sizes only, plain or greedy. */
export async function runBatch(jobs: RolloutJob[], compiler: ModuleCompiler): Promise<RolloutResult[]> {
  const caches = jobs.map(cacheOf);
  const recalled = jobs.map((job, index) => recall(job, caches[index]));
  const { actor } = jobs[0];
  const advisor: Advisor | undefined = 'policy' in actor ? ({ features }) => startActing(actor, features) : undefined;
  const fresh = await compiler.compileInTurn(jobs.filter((_, index) => !recalled[index]), advisor);
  const results: RolloutResult[] = [];
  for (const [index, job] of jobs.entries()) {
    const compiled = recalled[index] ? undefined : fresh?.shift();
    if (compiled) remember(job, caches[index], compiled);
    const result = await complete(job, compiler, caches[index], compiled ?? recalled[index]);
    results.push(compiled ? { ...result, compiles: 1 } : result);
  }
  return results;
}

async function complete(job: RolloutJob, compiler: ModuleCompiler, cache?: ModuleCache, known?: Acted): Promise<RolloutResult> {
  const compilesBefore = compiler.compiles;
  try {
    const { logits = [], ...compiled } = known ?? await compile(job, compiler, cache);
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

async function compile(job: RolloutJob, compiler: ModuleCompiler, cache?: ModuleCache): Promise<Acted> {
  const { actor } = job;
  if (actor.kind === 'greedy' && runsInsideClang(job)) return compiler.compileWithModel(job, actor.policy);
  let logits: number[] = [];
  const compiled = actor.kind === 'heuristic'
    ? await followTeacher(job, compiler)
    : await compiler.compile(job, 'policy' in actor ? ({ features }) => startActing(actor, features, (logits = [])) : undefined);
  remember(job, cache, compiled);
  return { ...compiled, logits };
}

/** A model inside clang tells nothing of its decisions, so whatever needs them still goes over the channel. */
function runsInsideClang({ mode, sizesOnly, actor }: RolloutJob): boolean {
  return mode === 'development' && sizesOnly === true && actor.kind === 'greedy';
}

function cacheOf(job: RolloutJob): ModuleCache | undefined {
  return job.cacheFolder === undefined || job.keepObjectAt ? undefined : new ModuleCache(job.cacheFolder, job);
}

function recall(job: RolloutJob, cache?: ModuleCache): Acted | undefined {
  if (runsInsideClang(job)) return undefined;
  const { actor } = job;
  let logits: number[] = [];
  const cached = 'policy' in actor ? cache?.find((features) => startActing(actor, features, (logits = []))) : cache?.read(actor.kind);
  return suffices(cached, job) ? { ...cached, logits } : undefined;
}

function remember({ actor }: RolloutJob, cache: ModuleCache | undefined, compiled: Compiled): void {
  if (!('policy' in actor)) cache?.write(actor.kind, compiled);
  if (actor.kind !== 'plain') cache?.add(compiled);
}

function suffices(cached: Compiled | undefined, job: RolloutJob): cached is Compiled {
  return cached !== undefined && (!job.trace || job.actor.kind === 'plain' || cached.trajectory.sites !== undefined);
}
