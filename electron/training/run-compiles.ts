import { appendFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { UserError } from '../../shared/errors';
import { workOf } from '../../shared/measured-sample';
import { compare } from '../../shared/reward';
import type { ModuleRow, RunFailure, Split } from '../../shared/run-records';
import type { LoadedModule } from '../corpus/corpora';
import { type Outcome, type RolloutRequest, type TrainingModule } from '../learners/learner';
import type { Policy } from '../policy/policy';
import type { Actor } from '../rollouts/actor';
import type { Rollout, RolloutResult } from '../rollouts/job';
import type { Workers } from '../rollouts/workers';
import type { Baselines } from './baselines';
import { FailureTracker, type Standing } from './failure-tracker';
import type { RunFolder } from './folder/run-folder';
import type { SavedState } from './folder/saved-state';
import type { RunProgress } from './progress';
import type { RunModule } from './run-modules';

const NO_ROOM = /No space left on device|Disk quota exceeded|File too large|Read-only file system|SIGXFSZ/i;
/** clang does not send itself these. */
const KILLED_FROM_OUTSIDE = /killed by SIG(KILL|TERM|INT|HUP)/;

type CompiledModule = Omit<LoadedModule, 'inSubset' | 'position'>;

export interface MeasuredModules {
  outcomes: Outcome[];
  /** Under the policy. */
  failed: TrainingModule[];
  /** Those that fail under LLVM's heuristic too. */
  leftOut: RunModule[];
}

/** Every compile of a run passes through here, to be counted and to have its failure recorded. */
export class RunCompiles {
  /** The step that failures are recorded under. */
  step = 0;
  /** The policy that the step began with. */
  startingPolicy?: Policy;
  /** A checkpoint's link then finds the objects that the step has compiled. */
  cachesObjects = false;
  /** A learner and the validation often ask for the same greedy compile. */
  private readonly greedyRollouts = new WeakMap<Policy, Map<string, Promise<Rollout | undefined>>>();
  readonly failures: FailureTracker;
  /** The smallest size of each module so far, by its id. */
  readonly smallest: Record<string, number>;
  /** By module id, for the record of a module that is set aside. */
  private readonly lastFailures = new Map<string, RunFailure>();
  private readonly recorded: Set<string>;

  constructor(
    private readonly run: RunFolder,
    private readonly workers: Workers,
    private readonly progress: RunProgress,
    private readonly baselines: Baselines,
    state: SavedState | undefined,
    recorded: readonly RunFailure[],
  ) {
    this.step = state?.step ?? 0;
    this.smallest = state?.smallest ?? {};
    this.failures = new FailureTracker(state ?? {});
    this.recorded = new Set(recorded.map(keyOf));
  }

  /** Leaves out the modules that plain clang fails on, and sets them aside. */
  async withBaselines(modules: readonly RunModule[]): Promise<TrainingModule[]> {
    const baselined = await this.baselines.of(modules, (module) => this.compile(module, { kind: 'plain' }));
    return modules.flatMap(({ id }, index) => {
      const module = baselined[index];
      if (module) this.smallest[id] = Math.min(this.smallest[id] ?? Infinity, module.baseline.cost);
      else this.failures.setAside(id, this.step);
      return module ?? [];
    });
  }

  /** A compile for a learner. It counts towards setting the module aside. */
  readonly rollout = async (
    module: TrainingModule,
    actor: Actor,
    request: RolloutRequest = {},
  ): Promise<Outcome | undefined> => {
    const isRepeatable =
      actor.kind === 'greedy' &&
      !actor.overrides &&
      !request.keepObjectAt &&
      !request.codegenOnly &&
      !request.unlimited;
    const rollout = await (isRepeatable
      ? this.compileOnce(module, actor.policy, request)
      : this.compile(module, actor, request));
    // A resume must count alike. So count what `compileOnce` remembers, and not what a reward command may have remembered.
    const isRemembered = actor.kind === 'plain' || (actor.kind === 'greedy' && actor.policy === this.startingPolicy);
    if (!request.keepObjectAt || !isRemembered) this.failures.note(module.id, rollout !== undefined);
    return rollout && { module, rollout };
  };

  /** Brings back those of the modules that compile again. A validation module needs only its baseline for that. */
  async retry(modules: readonly RunModule[], policy: Policy | undefined): Promise<void> {
    const training = new Set(modules.filter(({ split }) => split === 'train').map(({ id }) => id));
    await Promise.all(
      (await this.withBaselines(modules)).map(async (module) => {
        if (policy && training.has(module.id) && !(await this.compileOnce(module, policy, { sizesOnly: true }))) return;
        this.failures.bringBack(module.id);
        this.progress.listener.onNotice?.(`${module.name} compiles again, and is back in the run.`);
      }),
    );
  }

  /** Sets aside the modules that keep failing, and gives what the saved state must hold for that. */
  endStep(): Standing {
    for (const id of this.failures.endStep(this.step)) {
      const failure = this.lastFailures.get(id);
      if (failure)
        this.record({ ...failure, step: this.step, reason: `set aside, since it keeps failing: ${failure.reason}` });
    }
    this.baselines.endStep();
    return structuredClone(this.failures.standing);
  }

  /** A failure here sets no module aside: it counts against the policy. */
  async measure(policy: Policy, modules: readonly RunModule[]): Promise<MeasuredModules> {
    const baselined = await this.withBaselines(modules);
    const rollouts = await Promise.all(
      baselined.map((module) => this.compileOnce(module, policy, { sizesOnly: true })),
    );
    const ids = new Set(baselined.map(({ id }) => id));
    return {
      outcomes: rollouts.flatMap((rollout, index) => (rollout ? [{ module: baselined[index], rollout }] : [])),
      failed: baselined.filter((_, index) => !rollouts[index]),
      leftOut: modules.filter(({ id }) => !ids.has(id)),
    };
  }

  lastReason(id: string): string {
    return this.lastFailures.get(id)?.reason ?? 'it does not compile';
  }

  rows(outcomes: Outcome[], split: Split): ModuleRow[] {
    return outcomes.map(({ module: { corpus, name, id, baseline }, rollout }) => ({
      corpus,
      name,
      split,
      ...compare(baseline.cost, rollout.cost),
      ...(rollout.seconds === undefined ? {} : { seconds: rollout.seconds, baselineSeconds: baseline.seconds }),
      best: this.smallest[id],
      decisions: rollout.trajectory.actions.length,
    }));
  }

  private compileOnce(module: TrainingModule, policy: Policy, request: RolloutRequest): Promise<Rollout | undefined> {
    const known = this.greedyRollouts.get(policy) ?? new Map<string, Promise<Rollout | undefined>>();
    this.greedyRollouts.set(policy, known);
    const key = `${request.trace ? 'traced' : request.sizesOnly ? 'sizes' : 'full'} ${module.id}`;
    const rollout =
      known.get(`traced ${module.id}`) ?? known.get(key) ?? this.compile(module, { kind: 'greedy', policy }, request);
    known.set(key, rollout);
    // The cause of a failure may pass, so it is not remembered.
    return rollout.then((result) => {
      if (!result) known.delete(key);
      return result;
    });
  }

  private async compile(module: CompiledModule, actor: Actor, request?: RolloutRequest): Promise<Rollout | undefined> {
    const cacheObject = this.cachesObjects && (actor.kind === 'plain' || actor.kind === 'greedy');
    const result = await this.compileForLink(module, actor, cacheObject ? { ...request, cacheObject } : request);
    if (result) this.smallest[module.id] = Math.min(this.smallest[module.id] ?? Infinity, result.best);
    return result;
  }

  /** Leaves the module's standing in the run as it is: a link takes the build's own flags, whatever the run's rules. */
  readonly compileForLink = async (
    module: CompiledModule,
    actor: Actor,
    request?: RolloutRequest,
  ): Promise<Rollout | undefined> => {
    const attempt = async (): Promise<RolloutResult> => {
      this.progress.noteQueued();
      const outcome = await this.workers.rollout(module, actor, request);
      this.progress.noteFinished(outcome, workOf(module));
      return outcome;
    };
    // A fault of the machine must not pass for one of the module, or it would change the weights.
    let result = await attempt();
    if (!result.ok && KILLED_FROM_OUTSIDE.test(result.reason)) result = await attempt();
    if (result.ok) return result;
    const { reason, stderr, reproducer } = result;
    const [noRoom] = NO_ROOM.exec(`${reason} ${stderr}`) ?? [];
    if (noRoom)
      throw new UserError(`clang cannot write in ${tmpdir()} (${noRoom}). Free some space or set TMPDIR, and resume.`);
    const failure: RunFailure = {
      corpus: module.corpus,
      name: module.name,
      step: this.step,
      reason,
      stderr,
      reproducer,
    };
    this.lastFailures.set(module.id, failure);
    this.record(failure);
    return undefined;
  };

  /** The same failure of the same compile is recorded once, however often a run meets it or is resumed. */
  record(failure: RunFailure): void {
    if (this.recorded.has(keyOf(failure))) return;
    this.recorded.add(keyOf(failure));
    appendFileSync(this.run.file('failures.jsonl'), `${JSON.stringify(failure)}\n`);
    this.progress.listener.onFailure?.(failure);
  }
}

function keyOf({ reason, reproducer }: RunFailure): string {
  return `${reason}\n${reproducer}`;
}
