import type { CallContext } from '../../shared/call';
import { UserError } from '../../shared/errors';
import { measureOfPolicy } from '../../shared/measure';
import type { PolicyEvaluation } from '../../shared/policy-listing';
import { costOf, PROBLEM_INFO } from '../../shared/problems/registry';
import type { ProgramReport } from '../../shared/program-sizes';
import { compare } from '../../shared/reward';
import type { CorpusChoice, RunConfig } from '../../shared/run-config';
import { loadCorpora, noUsableModule } from '../corpus/corpora';
import { isProfiled } from '../corpus/profile/profile-folder';
import { requireFitTargets } from '../corpus/unfit-targets';
import type { Outcome, TrainingModule } from '../learners/learner';
import type { Decider } from '../policy/decider';
import type { Plan } from '../policy/plan/plan';
import { isPlan } from '../policy/policy-or-plan';
import type { Rollout, RolloutResult } from '../rollouts/job';
import { withWorkers, type Workers } from '../rollouts/workers';
import { costWithChoice } from './choice';
import { evaluatePlan } from './evaluate-plan';
import { ProfiledProgram } from './profile/profiled-program';
import { ProgramSizes } from './program-sizes';
import { type BuildProgram, loadBuild, modulesTakingPolicy } from './recorded-build';
import { totalsOf } from './totals';

/** Modules are read as they are queued, so a large corpus is queued in parts. */
const MODULES_AT_ONCE = 1024;

export interface EvaluateOptions {
  corpora: CorpusChoice[];
  clang?: string;
  mode?: RunConfig['mode'];
  jobs?: number;
  timeoutSeconds?: number;
  cache?: boolean;
}

export function evaluate(
  policy: Decider | Plan,
  options: EvaluateOptions,
  context: CallContext,
): Promise<PolicyEvaluation> {
  return isPlan(policy) ? evaluatePlan(policy, options, context) : evaluatePolicy(policy, options, context);
}

/** Compiles each module with LLVM's heuristic and with the policy acting greedily. */
export function evaluatePolicy(
  policy: Decider,
  options: EvaluateOptions,
  { signal, report }: CallContext,
): Promise<PolicyEvaluation> {
  return withWorkers({ ...options, problem: policy.problem }, signal, async (workers) => {
    const { modules, skipped } = await loadCorpora(options.corpora, workers.settings.compiler);
    requireFitTargets(policy.problem, modules);
    const subject = { problem: policy.problem, profiled: requireFitProfile(policy, options.corpora) };
    const build = await loadBuild(options.corpora, workers.settings.compiler);
    const programs = build.length > 0 ? await measurePrograms(policy, build, workers, report) : undefined;
    let done = 0;
    const counted = (result: RolloutResult): RolloutResult => {
      report({ activity: 'Compiling', done: ++done, total: 2 * modules.length });
      return result;
    };
    const pairs: RolloutResult[][] = [];
    while (pairs.length < modules.length) {
      const part = modules.slice(pairs.length, pairs.length + MODULES_AT_ONCE);
      const [plains, rollouts] = [workers.sizes(part), workers.sizes(part, policy)];
      pairs.push(
        ...(await Promise.all(
          plains.map((plain, index) => Promise.all([plain.then(counted), rollouts[index].then(counted)])),
        )),
      );
    }

    const outcomes: Outcome[] = [];
    const failed: TrainingModule[] = [];
    const failures: PolicyEvaluation['failures'] = skipped.map((module) => ({ ...module, underPolicy: false }));
    pairs.forEach(([plain, rollout], index) => {
      const module = modules[index];
      if (plain.ok && rollout.ok) outcomes.push({ module: { ...module, baseline: plain }, rollout });
      else if (plain.ok) failed.push({ ...module, baseline: plain });
      for (const { reason, stderr, reproducer } of [plain, rollout].filter((result) => !result.ok).slice(0, 1)) {
        failures.push({ corpus: module.corpus, name: module.name, underPolicy: plain.ok, reason, stderr, reproducer });
      }
    });
    if (outcomes.length + failed.length === 0) throw noUsableModule(failures);
    const { total, linked, ...coverage } = totalsOf({ outcomes, failed, leftOut: failures.length - failed.length });
    const rows = outcomes.map(({ module, rollout }) => ({
      corpus: module.corpus,
      name: module.name,
      ...compare(module.baseline.cost, rollout.cost),
      ...(costOf(subject).byFunction && {
        bytes: compare(module.baseline.object.text, rollout.object.text),
        seconds: { baseline: module.baseline.seconds, policy: rollout.seconds },
      }),
    }));
    const evaluation = { unit: costOf(subject).unit, modules: rows, total, linked, coverage, failures, ...programs };
    if (!('network' in policy)) return evaluation;
    const compile = async (...request: Parameters<Workers['rollout']>): Promise<Rollout | undefined> => {
      const result = await workers.rollout(...request);
      return result.ok ? result : undefined;
    };
    if (!subject.profiled) return { ...evaluation, chosen: await costWithChoice(policy, outcomes, compile) };
    report({ activity: 'Running the workload', done: 0, total: 1 });
    const program = await ProfiledProgram.open(options.corpora[0].path, modules, workers, compile);
    const counts = await program.count(policy, true);
    if ('reason' in counts)
      throw new UserError(
        `Under this policy the workload ${counts.reason}, so it is not scored.\n${counts.stderr}`.trim(),
      );
    return { ...evaluation, executed: await program.report(policy, counts) };
  });
}

/** Whether the corpus is a profiled one. */
function requireFitProfile(policy: Decider, corpora: CorpusChoice[]): boolean {
  const profiled = corpora.some(({ path }) => isProfiled(path));
  if (profiled && (corpora.length > 1 || !PROBLEM_INFO[policy.problem].profiled))
    throw new UserError(
      'A profiled corpus is evaluated alone, and with a policy for register allocation. Name another corpus.',
    );
  if (!profiled && 'choices' in policy && policy.choices)
    throw new UserError(
      'This policy is tuned on the hot functions of one program. Evaluate it on a corpus from "whittle corpus profile".',
    );
  return profiled;
}

/** It comes first, since the cache then has the modules' own sizes too. */
async function measurePrograms(
  policy: Decider,
  build: BuildProgram[],
  workers: Workers,
  report: CallContext['report'],
): Promise<ProgramReport> {
  const total = 2 * modulesTakingPolicy(build).length;
  let done = 0;
  const sizes = new ProgramSizes(build, workers, async (module, actor, options) => {
    const result = await workers.rollout(module, actor, options);
    report({ activity: 'Building the programs', done: ++done, total });
    return result.ok ? result : undefined;
  });
  const { programs, programNotes } = await sizes.measure(policy, measureOfPolicy(policy));
  return { programs, programNotes };
}
