import type { CallContext } from '../../shared/call';
import { UserError } from '../../shared/errors';
import type { PolicyEvaluation } from '../../shared/policy-listing';
import { DEFAULT_PROBLEM } from '../../shared/problems/registry';
import { addComparisons, compare } from '../../shared/reward';
import { BYTES } from '../../shared/size-cost';
import { fitPlan } from '../policy/plan/fit';
import type { Plan } from '../policy/plan/plan';
import { PlanBuilder } from '../rollouts/plans/plan-builder';
import { withWorkers } from '../rollouts/workers';
import type { EvaluateOptions } from './evaluate';
import { driftNote, loadWholeBuild } from './whole-build';

/** Builds the recorded programs plainly and with the plan. Here `linked` is no estimate, but the programs together. */
export function evaluatePlan(
  given: Plan,
  options: EvaluateOptions,
  { signal, report }: CallContext,
): Promise<PolicyEvaluation> {
  return withWorkers({ ...options, problem: DEFAULT_PROBLEM }, signal, async (workers) => {
    const { compiler } = workers.settings;
    if (options.mode === 'development') throw new UserError('A plan needs no model. Leave out --mode.');
    const recorded = await loadWholeBuild(options.corpora, compiler);
    const progress = { activity: 'Building the programs', done: 0, total: 0 };
    const builder = new PlanBuilder(recorded, workers, {
      onQueued: () => progress.total++,
      onCompiled: () => report({ ...progress, done: ++progress.done }),
    });
    const surveys = await builder.survey();
    const { plan, fit } = fitPlan(given, recorded, compiler.version, (name) => surveys.get(name)!.defined);
    const [plain, tuned] = await Promise.all([builder.build(), builder.build(plan)]);
    const programs = recorded.map(({ name }) => ({
      name,
      ...compare(plain.programs.get(name)!.text, tuned.programs.get(name)!.text),
    }));
    // Under LTO a module has no size of its own.
    const modules = builder.modules
      .filter(({ lto }) => lto === 'none')
      .map(({ name }) => ({
        corpus: 0,
        name,
        ...compare(plain.modules.get(name)!.text, tuned.modules.get(name)!.text),
      }));
    return {
      unit: BYTES.unit,
      modules,
      total: addComparisons(modules),
      linked: addComparisons(programs),
      coverage: { modules: builder.modules.length, failed: 0, leftOut: 0, unsampled: 0 },
      failures: [],
      programs,
      programNotes: recorded.flatMap((program, at) => driftNote(program, programs[at].baseline)),
      plan: fit,
    };
  });
}
