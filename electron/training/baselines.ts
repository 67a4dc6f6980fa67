import type { TrainingModule } from '../learners/learner';
import type { Measurement } from '../rollouts/job';
import type { RunInputs } from './folder/run-inputs';
import type { RunModule } from './run-modules';

/** The modules under LLVM's heuristic, each compiled when it is first needed. */
export class Baselines {
  private readonly known = new Map<RunModule, TrainingModule>();
  private readonly usedInStep = new Set<RunModule>();

  constructor(private readonly inputs: RunInputs) {}

  /** Undefined for a module that does not compile, which is tried again when it is next asked for. */
  async of(
    modules: readonly RunModule[],
    compile: (module: RunModule) => Promise<Measurement | undefined>,
  ): Promise<(TrainingModule | undefined)[]> {
    const [baselined] = await Promise.all([
      Promise.all(
        modules.map(async (module) => {
          this.usedInStep.add(module);
          const baseline = this.known.has(module) ? undefined : await compile(module);
          if (baseline) this.known.set(module, { ...module, baseline });
          return this.known.get(module);
        }),
      ),
      this.inputs.record(modules),
    ]);
    return baselined;
  }

  /** Keeps those of the samples and of this step, so that memory does not grow with the corpus. */
  endStep(): void {
    for (const module of this.known.keys())
      if (module.unsampled && !this.usedInStep.has(module)) this.known.delete(module);
    this.usedInStep.clear();
  }
}
