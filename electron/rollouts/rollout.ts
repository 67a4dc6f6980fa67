import { readFileSync, writeFileSync } from 'node:fs';
import { hash } from '../file-identity';
import type { Model } from '../policy/model';
import { type Actor, ActorModel, foreignActorModel, overridden } from './actor';
import { compileInTurn } from './batches';
import { ModuleCache } from './cache';
import { compileWithModelFolder } from './development-mode';
import type { Compiled, RolloutJob, RolloutResult } from './job';
import { ModuleCompiler } from './module-compiler';
import { compileTuned } from './plans/tuned-compile';
import { CompileFailure } from './reproducer';
import type { Workspace } from './workspace';

/**
 * One job, or several that `intoBatches` put together: those differ only in their modules, and ask for sizes only.
 * A job whose decisions have been compiled before comes from the cache.
 */
export async function runBatch(jobs: RolloutJob[], workspace: Workspace): Promise<RolloutResult[]> {
  const [{ actor }] = jobs;
  const foreign = actor.kind === 'foreign' ? await foreignActorModel(actor) : undefined;
  const rollouts = jobs.map((job) => new RolloutInHand(job, workspace, foreign));
  const missed = rollouts.filter(({ cached }) => !cached);
  const missedJobs = missed.map(({ job }) => job);
  const fresh = await compileInTurn(missedJobs, workspace, rollouts[0].model);
  const results: RolloutResult[] = [];
  for (const rollout of rollouts) results.push(await rollout.finish(fresh?.[missed.indexOf(rollout)]));
  return results;
}

class RolloutInHand {
  readonly cached?: Compiled;
  private readonly cache?: ModuleCache;
  private readonly compiler: ModuleCompiler;

  constructor(
    readonly job: RolloutJob,
    private readonly workspace: Workspace,
    readonly model?: Model & { logits?: number[] },
  ) {
    const { actor, cacheFolder } = job;
    this.compiler = new ModuleCompiler(job, workspace);
    if ('policy' in actor && actor.kind !== 'foreign') this.model = new ActorModel(actor, this.compiler.problem);
    if (cacheFolder !== undefined && actor.kind !== 'agent' && (!job.keepObjectAt || job.cacheObject))
      this.cache = new ModuleCache(cacheFolder, job);
    const found = runsInsideClang(job)
      ? undefined
      : this.model
        ? this.cache?.find(this.model)
        : this.cache?.read(entryOf(actor));
    const isEnough = !job.trace || actor.kind === 'plain' || found?.trajectory.sites;
    if (found && isEnough && this.restoreObject(found)) this.cached = found;
  }

  /** `batched` is the module's compile, if it has had one along with others. */
  async finish(batched?: Compiled): Promise<RolloutResult> {
    const { job, workspace } = this;
    const { problem } = this.compiler;
    const compilesBefore = workspace.compiles - Number(batched !== undefined);
    try {
      const compiled = this.cached ?? this.remember(batched ?? (await this.compile()));
      const { trajectory, cost } = compiled;
      const aside = new ModuleCompiler({ ...job, trace: false, keepObjectAt: undefined }, workspace);
      return {
        ok: true,
        ...compiled,
        trajectory: job.sizesOnly ? { ...trajectory, observations: new Float32Array(), sites: undefined } : trajectory,
        logits: Float32Array.from(job.sizesOnly ? [] : (this.model?.logits ?? [])),
        heuristicActions: job.askHeuristic ? await problem.teacher.along(trajectory, aside) : undefined,
        best: job.unlimited || compiled.output ? Infinity : (this.cache?.lowestCost(cost) ?? cost),
        compiles: workspace.compiles - compilesBefore,
      };
    } catch (error) {
      if (error instanceof CompileFailure)
        return { ok: false, ...error.failure, compiles: workspace.compiles - compilesBefore };
      throw error;
    }
  }

  private compile(): Promise<Compiled> {
    const { job, compiler } = this;
    const { actor } = job;
    if (actor.kind === 'tuned') return compileTuned(job, actor.tuning, this.workspace);
    if (actor.kind === 'agent') {
      const advisor = this.workspace.processOf(actor.agent).advisorFor(job.module.name);
      return compiler.compile(overridden(advisor, actor.overrides));
    }
    if (actor.kind === 'heuristic') return compiler.problem.teacher.follow(compiler);
    return 'policy' in actor && runsInsideClang(job)
      ? compileWithModelFolder(compiler, actor.policy)
      : compiler.compile(this.model);
  }

  /** Whether the job now has the object file, if it wants one. */
  private restoreObject(found: Compiled): boolean {
    const { keepObjectAt } = this.job;
    if (keepObjectAt === undefined) return true;
    const bytes = this.cache?.readObject(this.answersOf(found));
    if (bytes) writeFileSync(keepObjectAt, bytes);
    return bytes !== undefined;
  }

  private answersOf({ trajectory }: Compiled): Float32Array | undefined {
    return this.job.actor.kind === 'plain' ? undefined : trajectory.actions;
  }

  private remember(compiled: Compiled): Compiled {
    const { job, cache, model } = this;
    if (!model) cache?.write(entryOf(job.actor), compiled);
    if (!['plain', 'tuned'].includes(job.actor.kind) && !runsInsideClang(job)) cache?.add(compiled);
    if (job.cacheObject && !runsInsideClang(job))
      cache?.writeObject(this.answersOf(compiled), readFileSync(this.compiler.objectFile));
    return compiled;
  }
}

/** The cache's name for the compile of an actor that has no model. */
function entryOf(actor: Actor): string {
  return actor.kind === 'tuned' ? `tuned-${hash(JSON.stringify(actor.tuning))}` : actor.kind;
}

/** A model inside clang tells nothing of its decisions, so whatever needs them still goes over the channel. */
function runsInsideClang({ mode, sizesOnly, actor }: RolloutJob): boolean {
  return mode === 'development' && sizesOnly === true && (actor.kind === 'greedy' || actor.kind === 'foreign');
}
