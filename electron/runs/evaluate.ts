import type { CallContext } from '../../shared/call';
import { countsBytes, PROBLEM_INFO, type ProblemInfo } from '../../shared/problems';
import { compare, type Comparison } from '../../shared/reward';
import type { CorpusChoice, RunConfig } from '../../shared/run-config';
import type { Outcome } from '../learners/learner';
import { totalsOf } from '../learners/objective';
import type { Policy } from '../policy/policy';
import type { RolloutResult } from '../rollouts/job';
import { loadCorpora, noUsableModule, type SkippedModule } from './corpora';
import { withWorkers } from './workers';

export interface EvaluateOptions {
  corpora: CorpusChoice[];
  clang?: string;
  mode?: RunConfig['mode'];
  jobs?: number;
  timeoutSeconds?: number;
  cache?: boolean;
}

export interface EvaluatedModule extends Comparison {
  name: string;
  /** Register allocation: the text size and the compile time, which the cost leaves out. */
  bytes?: Comparison;
  seconds?: { baseline?: number; policy?: number };
}

export interface Evaluation {
  /** What `modules` and `total` count. `linked` is always in bytes. */
  unit: ProblemInfo['unit'];
  modules: EvaluatedModule[];
  total: Comparison;
  linked: Comparison;
  /** Modules that the totals leave out. */
  failures: (SkippedModule & { stderr?: string; reproducer?: string })[];
}

/** Compiles each module with LLVM's heuristic and with the policy acting greedily. */
export function evaluatePolicy(policy: Policy, options: EvaluateOptions, { signal, report }: CallContext): Promise<Evaluation> {
  return withWorkers({ ...options, problem: policy.problem }, signal, async (workers) => {
    const { modules, skipped } = await loadCorpora(options.corpora, workers.settings.compiler);
    const chosen = modules.filter(({ inSubset }) => inSubset);
    let done = 0;
    const counted = (result: RolloutResult): RolloutResult => {
      report({ activity: 'Compiling', done: ++done, total: 2 * chosen.length });
      return result;
    };
    const [plains, rollouts] = [workers.sizes(chosen), workers.sizes(chosen, policy)];
    const pairs = await Promise.all(plains.map((plain, index) => Promise.all([plain.then(counted), rollouts[index].then(counted)])));

    const outcomes: Outcome[] = [];
    const failures: Evaluation['failures'] = [...skipped];
    pairs.forEach(([plain, rollout], index) => {
      const module = chosen[index];
      if (plain.ok && rollout.ok) outcomes.push({ module: { ...module, baseline: plain }, rollout });
      for (const { reason, stderr, reproducer } of [plain, rollout].filter((result) => !result.ok).slice(0, 1)) {
        failures.push({ corpus: module.corpus, name: module.name, reason, stderr, reproducer });
      }
    });
    if (outcomes.length === 0) throw noUsableModule(failures);
    const { total, linked } = totalsOf(outcomes);
    const rows = outcomes.map(({ module, rollout }) => ({
      name: module.name,
      ...compare(module.baseline.cost, rollout.cost),
      ...(countsBytes(policy.problem) ? {} : {
        bytes: compare(module.baseline.object.text, rollout.object.text),
        seconds: { baseline: module.baseline.seconds, policy: rollout.seconds },
      }),
    }));
    return { unit: PROBLEM_INFO[policy.problem].unit, modules: rows, total, linked, failures };
  });
}
