import type { CallContext } from '../../shared/call';
import { UserError } from '../../shared/errors';
import { keyOf, type ModuleDifference, type ModuleKey, type PolicyComparison } from '../../shared/inspection';
import { noUsableModule } from '../corpus/corpora';
import { totalsOf } from '../evaluation/totals';
import type { Outcome, TrainingModule } from '../learners/learner';
import { loadModel } from '../policy/decider';
import { type Actor, greedyActor } from '../rollouts/actor';
import type { RunFolder } from '../training/folder/run-folder';
import { differenceOf } from './difference';
import { withRunCompiler } from './run-compiler';

/** Folders. */
interface TwoPolicies {
  a: string;
  b: string;
}

async function actorsOf(run: RunFolder, { a, b }: TwoPolicies): Promise<Actor[]> {
  const { problem } = await run.config();
  return Promise.all(
    [a, b].map(async (folder): Promise<Actor> => {
      const policy = await loadModel(folder);
      if (policy.problem === problem) return greedyActor(policy);
      throw new UserError(
        `${folder} is a policy for ${policy.problem}, but the run's problem is ${problem}. Choose policies for one problem.`,
      );
    }),
  );
}

export async function comparePolicies(
  run: RunFolder,
  policies: TwoPolicies,
  context: CallContext,
): Promise<PolicyComparison> {
  const actors: Actor[] = [{ kind: 'plain' }, ...(await actorsOf(run, policies))];
  return withRunCompiler(run, context, async (compiler) => {
    const { workers, setup } = compiler;
    const measured = setup.modules
      .filter(({ unsampled }) => !unsampled)
      .map(({ corpus, name, split }) => ({ corpus, name, split }));
    const modules = new Map((await compiler.modules(measured)).map((module) => [keyOf(module), module]));
    compiler.begin("Compiling with both policies and with LLVM's heuristic", actors.length * modules.size);
    const compiled = await Promise.all(
      measured.map(async (key) => {
        const module = modules.get(keyOf(key));
        const results =
          module && actors.map((actor) => compiler.counted(workers.rollout(module, actor, { sizesOnly: true })));
        return { key, module, results: await Promise.all(results ?? []) };
      }),
    );

    const rows: PolicyComparison['rows'] = [];
    const failures: PolicyComparison['failures'] = [];
    const sides = [0, 1].map(() => ({ outcomes: [] as Outcome[], failed: [] as TrainingModule[] }));
    for (const { key, module, results } of compiled) {
      const [plain, a, b] = results;
      if (module && plain.ok && a.ok && b.ok) rows.push({ ...key, baseline: plain.cost, a: a.cost, b: b.cost });
      else
        failures.push({
          ...key,
          reason: results.find((result) => !result.ok)?.reason ?? 'its files are gone, or have changed since the run',
        });
      if (!module || !plain.ok) continue;
      const baselined = { ...module, baseline: plain };
      [a, b].forEach((rollout, side) =>
        rollout.ok ? sides[side].outcomes.push({ module: baselined, rollout }) : sides[side].failed.push(baselined),
      );
    }
    if (rows.length === 0) throw noUsableModule(failures);
    const [a, b] = sides.map(({ outcomes, failed }) =>
      totalsOf({
        outcomes,
        failed,
        leftOut: measured.length - outcomes.length - failed.length,
        unsampled: setup.modules.length - measured.length,
      }),
    );
    return { rows, failures, a, b };
  });
}

export async function compareModule(
  run: RunFolder,
  wanted: TwoPolicies & { module: ModuleKey },
  context: CallContext,
): Promise<ModuleDifference> {
  const actors = await actorsOf(run, wanted);
  return withRunCompiler(run, context, async (compiler) => {
    const module = await compiler.module(wanted.module);
    compiler.begin('Compiling with both policies', 4);
    const [a, b] = await Promise.all(actors.map((actor) => compiler.rollout(module, actor)));
    return differenceOf(compiler, module, a, b);
  });
}
