import { appendFileSync } from 'node:fs';
import { compare } from '../../../shared/reward';
import type { ModuleRow, RunFailure, Split } from '../../../shared/run-records';
import { type Outcome, type RolloutRequest, survivors, type TrainingModule } from '../../learners/learner';
import type { Policy } from '../../policy/policy';
import type { Actor } from '../../rollouts/actor';
import type { Rollout } from '../../rollouts/job';
import type { LoadedModule } from '../corpora';
import type { RunFolder } from '../run-folder';
import type { Workers } from '../workers';
import type { RunProgress } from './progress';

/** Every compile of a run passes through here, to be counted and to have its failure recorded. */
export class RunCompiles {
  /** The step that failures are recorded under. */
  step = 0;
  /** A learner and the validation often ask for the same greedy compile. */
  private readonly greedyRollouts = new WeakMap<Policy, Map<string, Promise<Rollout | undefined>>>();

  constructor(
    private readonly run: RunFolder,
    private readonly workers: Workers,
    private readonly progress: RunProgress,
    /** The smallest size of each module so far, by its id. */
    readonly smallest: Record<string, number>,
  ) {}

  /** Leaves out the modules that plain clang fails on. */
  withBaselines(modules: LoadedModule[]): Promise<TrainingModule[]> {
    return survivors(modules.map(async (module) => {
      const plain = await this.compile(module, { kind: 'plain' });
      return plain && { ...module, baseline: plain.object };
    }));
  }

  readonly rollout = async (module: TrainingModule, actor: Actor, request: RolloutRequest = {}): Promise<Outcome | undefined> => {
    const rollout = await (actor.kind === 'greedy' ? this.compileOnce(module, actor.policy, request) : this.compile(module, actor, request));
    return rollout && { module, rollout };
  };

  measure(policy: Policy, modules: TrainingModule[]): Promise<Outcome[]> {
    return survivors(modules.map((module) => this.rollout(module, { kind: 'greedy', policy }, { sizesOnly: true })));
  }

  rows(outcomes: Outcome[], split: Split): ModuleRow[] {
    return outcomes.map(({ module: { corpus, name, id, baseline }, rollout }) => ({
      corpus, name, split,
      ...compare(baseline.text, rollout.object.text),
      best: this.smallest[id],
      decisions: rollout.trajectory.actions.length,
    }));
  }

  private compileOnce(module: TrainingModule, policy: Policy, request: RolloutRequest): Promise<Rollout | undefined> {
    const known = this.greedyRollouts.get(policy) ?? new Map<string, Promise<Rollout | undefined>>();
    this.greedyRollouts.set(policy, known);
    const key = `${request.trace ? 'traced' : request.sizesOnly ? 'sizes' : 'full'} ${module.id}`;
    const rollout = known.get(`traced ${module.id}`) ?? known.get(key) ?? this.compile(module, { kind: 'greedy', policy }, request);
    known.set(key, rollout);
    return rollout;
  }

  private async compile(module: Omit<LoadedModule, 'inSubset'>, actor: Actor, request?: RolloutRequest): Promise<Rollout | undefined> {
    this.progress.noteQueued();
    const result = await this.workers.rollout(module, actor, request);
    this.progress.noteFinished(result);
    if (result.ok) {
      this.smallest[module.id] = Math.min(this.smallest[module.id] ?? Infinity, result.best);
      return result;
    }
    const { reason, stderr, reproducer } = result;
    const failure: RunFailure = { corpus: module.corpus, name: module.name, step: this.step, reason, stderr, reproducer };
    appendFileSync(this.run.file('failures.jsonl'), `${JSON.stringify(failure)}\n`);
    this.progress.listener.onFailure?.(failure);
    return undefined;
  }
}
