import { existsSync } from 'node:fs';
import type { CallContext } from '../../shared/call';
import { UserError } from '../../shared/errors';
import { keyOf, type ModuleKey } from '../../shared/inspection';
import type { RunConfig } from '../../shared/run-config';
import type { RunSetup } from '../../shared/run-records';
import { loadCorpora, type LoadedModule } from '../corpus/corpora';
import { type Actor, asChosen } from '../rollouts/actor';
import type { Rollout, RolloutOptions } from '../rollouts/job';
import { withWorkers, type Workers } from '../rollouts/workers';
import type { RunFolder } from '../training/folder/run-folder';
import { RunInputs } from '../training/folder/run-inputs';
import { membersOf, type RunModule } from '../training/run-modules';

/** With what a replay of its decisions must know. */
export type InspectedRollout = Rollout & { flags: string[]; isAdvised: boolean; unlimited?: boolean };

/** Compiles a run's modules again as the run did, on this machine, and writes nothing into the run. */
export class RunCompiler {
  private progress = { activity: '', done: 0, total: 0 };
  private members?: Promise<Map<string, RunModule>>;

  constructor(
    readonly config: RunConfig,
    readonly setup: RunSetup,
    private readonly inputs: RunInputs,
    readonly workers: Workers,
    readonly context: CallContext,
  ) {}

  /** Those that cannot be used, or that are no longer what the run compiled, are left out. */
  async modules(keys: readonly ModuleKey[]): Promise<LoadedModule[]> {
    const members = await this.loadMembers();
    return keys.flatMap((key) => members.get(keyOf(key)) ?? []).filter((module) => !this.inputs.changeIn(module));
  }

  async module(key: ModuleKey): Promise<LoadedModule> {
    const isMember = this.setup.modules.some(({ corpus, name }) => corpus === key.corpus && name === key.name);
    if (!isMember) throw new UserError(`This run has no module named ${key.name}. Choose one from its Modules tab.`);
    const module = (await this.loadMembers()).get(keyOf(key));
    if (!module)
      throw new UserError(
        `${key.name} is no longer a usable module of ${this.config.corpora[key.corpus].path}. Restore it.`,
      );
    const change = this.inputs.changeIn(module);
    if (!change) return module;
    throw new UserError(
      `The ${change} of ${key.name} has changed since the run compiled it, so a compile now would not show the run's result. ` +
        'Restore it, or export the policy and evaluate it on the corpus as it is.',
    );
  }

  /** Begins an activity of `total` pieces of work, each of which passes through `counted`. */
  begin(activity: string, total: number): void {
    this.progress = { activity, done: 0, total };
    this.context.report(this.progress);
  }

  async counted<T>(work: Promise<T>): Promise<T> {
    const result = await work;
    this.progress = { ...this.progress, done: this.progress.done + 1 };
    this.context.report(this.progress);
    return result;
  }

  /** A counted compile that must succeed. */
  async rollout(module: LoadedModule, actor: Actor, options?: RolloutOptions): Promise<InspectedRollout> {
    const result = await this.counted(this.workers.rollout(module, actor, options));
    const chosen = asChosen(module, actor);
    const isAdvised = chosen.actor.kind !== 'plain';
    if (result.ok)
      return { ...result, flags: chosen.flags, isAdvised, unlimited: 'policy' in actor && actor.policy.unlimited };
    throw new UserError(`${module.name}: ${result.reason}.\n${result.stderr}\nTo repeat it:\n${result.reproducer}`);
  }

  /** What to tell the user when the run's own compiler is gone. */
  get caveats(): string[] {
    const [then, now] = [this.setup.compiler, this.workers.settings.compiler];
    if (then.identity === now.identity) return [];
    return [
      `The run's clang ${then.version} is no longer on this machine. These figures are from ${now.path}, and may differ.`,
    ];
  }

  private loadMembers(): Promise<Map<string, RunModule>> {
    return (this.members ??= loadCorpora(
      this.config.corpora,
      this.workers.settings.compiler,
      this.config.sampler === 'whole',
    ).then(({ modules }) => new Map(membersOf(this.setup, modules).map((module) => [module.id, module]))));
  }
}

export async function withRunCompiler<T>(
  run: RunFolder,
  context: CallContext,
  work: (compiler: RunCompiler) => Promise<T>,
): Promise<T> {
  const [config, setup] = await Promise.all([run.config(), run.setup()]);
  if (!setup) throw new UserError('The run has not chosen its modules yet. Look again once it has started.');
  const { problem, timeoutSeconds, memoryLimitMb, cache } = config;
  const clang = existsSync(setup.compiler.path) ? setup.compiler.path : undefined;
  const inputs = await RunInputs.open(run, setup);
  return withWorkers({ problem, clang, timeoutSeconds, memoryLimitMb, cache }, context.signal, (workers) =>
    work(new RunCompiler(config, setup, inputs, workers, context)),
  );
}
