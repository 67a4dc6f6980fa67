import { columnOf } from '../../compiler/tensor-spec';
import type { SearchSpace } from '../../learners/searcher';
import { ATTRIBUTES, type Plan, UNTUNED } from '../../policy/plan/plan';
import type { Policy } from '../../policy/policy';
import { problems } from '../../problems/registry';
import { listOfSites } from '../../rollouts/call-sites';
import { observationAt } from '../../rollouts/trajectory-recorder';
import type { Workers } from '../../rollouts/workers';

/** The nearest plan to a network: it always inlines each function that the network does everywhere, and LLVM would not. */
export async function planFromPolicy(policy: Policy, { modules, plain }: SearchSpace, workers: Workers): Promise<Plan> {
  const [refused, costly] = [new Set<string>(), new Set<string>()];
  // Under LTO the output is bitcode, which a rollout cannot measure.
  const rollouts = modules.map((module) => {
    const flags = module.flags.flatMap((flag) =>
      flag === '-emit-llvm-bc' ? '-emit-obj' : /^-flto/.test(flag) ? [] : flag,
    );
    return workers.rollout({ ...module, flags }, { kind: 'greedy', policy }, { trace: true });
  });
  for (const { trajectory } of (await Promise.all(rollouts)).filter((result) => result.ok)) {
    const cost = columnOf(trajectory.features, problems[policy.problem].decisiveFeature ?? '');
    listOfSites(trajectory.sites).forEach(({ callee }, at) => {
      if (trajectory.actions[at] === 0) refused.add(callee);
      else if (observationAt(trajectory, at)[cost] > 0) costly.add(callee);
    });
  }
  const attributes = [...costly]
    .filter((name) => !refused.has(name))
    .map((name): [string, string] => [name, ATTRIBUTES.always]);
  // A searcher gives each module the part that is its own.
  return { ...plain, modules: [{ ...plain.modules[0], tuning: { ...UNTUNED, attributes } }] };
}
