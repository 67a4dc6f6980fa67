import { existsSync } from 'node:fs';
import type { CallContext } from '../../../shared/call';
import { UserError } from '../../../shared/errors';
import type { ModuleKey } from '../../../shared/inspection';
import type { RunConfig } from '../../../shared/run-config';
import type { RunSetup } from '../../../shared/run-records';
import type { Actor } from '../../rollouts/actor';
import type { Rollout, RolloutOptions } from '../../rollouts/job';
import { loadCorpora, type LoadedModule, moduleId } from '../corpora';
import type { RunFolder } from '../run-folder';
import { withWorkers, type Workers } from '../workers';

/** Compiles a run's modules again as the run did, on this machine, and writes nothing into the run. */
export class RunCompiler {
  private progress = { activity: '', done: 0, total: 0 };

  constructor(readonly config: RunConfig, readonly setup: RunSetup, readonly workers: Workers, readonly context: CallContext) {}

  /** Those that cannot be used are left out. */
  async modules(keys: readonly ModuleKey[]): Promise<LoadedModule[]> {
    const loaded = await Promise.all(this.config.corpora.map(async (choice, corpus) => {
      const subset = keys.filter((key) => key.corpus === corpus).map(({ name }) => name);
      if (subset.length === 0) return [];
      const { modules } = await loadCorpora([{ ...choice, subset }], this.workers.settings.compiler);
      return modules.map((module) => ({ ...module, corpus, id: moduleId({ corpus, name: module.name }) }));
    }));
    return loaded.flat();
  }

  async module(key: ModuleKey): Promise<LoadedModule> {
    const isMember = this.setup.modules.some(({ corpus, name }) => corpus === key.corpus && name === key.name);
    if (!isMember) throw new UserError(`This run has no module named ${key.name}. Choose one from its Modules tab.`);
    return (await this.modules([key]))[0];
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
  async rollout(module: LoadedModule, actor: Actor, options?: RolloutOptions): Promise<Rollout> {
    const result = await this.counted(this.workers.rollout(module, actor, options));
    if (result.ok) return result;
    throw new UserError(`${module.name}: ${result.reason}.\n${result.stderr}\nTo repeat it:\n${result.reproducer}`);
  }

  /** What to tell the user when the run's own compiler is gone. */
  get caveats(): string[] {
    const [then, now] = [this.setup.compiler, this.workers.settings.compiler];
    if (then.identity === now.identity) return [];
    return [`The run's clang ${then.version} is not on this machine. These figures are from ${now.path}, and may differ.`];
  }
}

export async function withRunCompiler<T>(
  run: RunFolder, context: CallContext, work: (compiler: RunCompiler) => Promise<T>,
): Promise<T> {
  const [config, setup] = await Promise.all([run.config(), run.setup()]);
  if (!setup) throw new UserError('The run has not chosen its modules yet. Look again once it has started.');
  const { problem, timeoutSeconds, memoryLimitMb, cache } = config;
  const clang = existsSync(setup.compiler.path) ? setup.compiler.path : undefined;
  return withWorkers({ problem, clang, timeoutSeconds, memoryLimitMb, cache }, context.signal, (workers) => (
    work(new RunCompiler(config, setup, workers, context))
  ));
}
