import type { CallContext } from '../../../shared/call';
import { UserError } from '../../../shared/errors';
import { keyOf, type ModuleDifference, type ModuleKey, type PolicyComparison } from '../../../shared/inspection';
import type { Outcome } from '../../learners/learner';
import { totalsOf } from '../../learners/objective';
import { loadPolicy } from '../../policy/policy-file';
import type { Actor } from '../../rollouts/actor';
import { noUsableModule } from '../corpora';
import type { RunFolder } from '../run-folder';
import { differenceOf } from './difference';
import { withRunCompiler } from './run-compiler';

/** Folders. */
interface TwoPolicies {
  a: string;
  b: string;
}

async function actorsOf(run: RunFolder, { a, b }: TwoPolicies): Promise<Actor[]> {
  const { problem } = await run.config();
  return Promise.all([a, b].map(async (folder): Promise<Actor> => {
    const policy = await loadPolicy(folder);
    if (policy.problem === problem) return { kind: 'greedy', policy };
    throw new UserError(
      `${folder} is a policy for ${policy.problem}, but the run's problem is ${problem}. Choose policies for one problem.`,
    );
  }));
}

export async function comparePolicies(run: RunFolder, policies: TwoPolicies, context: CallContext): Promise<PolicyComparison> {
  const actors: Actor[] = [{ kind: 'plain' }, ...await actorsOf(run, policies)];
  return withRunCompiler(run, context, async (compiler) => {
    const { workers, setup } = compiler;
    const modules = new Map((await compiler.modules(setup.modules)).map((module) => [keyOf(module), module]));
    compiler.begin("Compiling with both policies and with LLVM's heuristic", actors.length * modules.size);
    const compiled = await Promise.all(setup.modules.map(async (key) => {
      const module = modules.get(keyOf(key));
      const results = module && actors.map((actor) => compiler.counted(workers.rollout(module, actor, { sizesOnly: true })));
      return { key, module, results: await Promise.all(results ?? []) };
    }));

    const rows: PolicyComparison['rows'] = [];
    const failures: PolicyComparison['failures'] = [];
    const outcomes: [Outcome[], Outcome[]] = [[], []];
    for (const { key, module, results } of compiled) {
      const [plain, a, b] = results;
      if (module && plain.ok && a.ok && b.ok) {
        rows.push({ ...key, baseline: plain.cost, a: a.cost, b: b.cost });
        [a, b].forEach((rollout, side) => outcomes[side].push({ module: { ...module, baseline: plain }, rollout }));
      } else {
        failures.push({ ...key, reason: results.find((result) => !result.ok)?.reason ?? 'its files can no longer be used' });
      }
    }
    if (rows.length === 0) throw noUsableModule(failures);
    return { rows, failures, a: totalsOf(outcomes[0]), b: totalsOf(outcomes[1]) };
  });
}

export async function compareModule(
  run: RunFolder, wanted: TwoPolicies & { module: ModuleKey }, context: CallContext,
): Promise<ModuleDifference> {
  const actors = await actorsOf(run, wanted);
  return withRunCompiler(run, context, async (compiler) => {
    const module = await compiler.module(wanted.module);
    compiler.begin('Compiling with both policies', 4);
    const [a, b] = await Promise.all(actors.map((actor) => compiler.rollout(module, actor)));
    return differenceOf(compiler, module, a, b);
  });
}
