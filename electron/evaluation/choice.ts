import { addComparisons, type Comparison } from '../../shared/reward';
import type { Outcome, TrainingModule } from '../learners/learner';
import { chooseVariants, variantsOf } from '../policy/choices';
import type { Policy } from '../policy/policy';
import type { Actor } from '../rollouts/actor';
import type { Measurement, RolloutOptions } from '../rollouts/job';

/**
 * What modules cost as the launcher compiles them: each function under the best of the policy's variants, and under LLVM's
 * allocator where that is still better. `outcomes` are of the network itself. Undefined for a policy without alternatives.
 */
export async function costWithChoice(
  policy: Policy,
  outcomes: readonly Outcome[],
  compile: (module: TrainingModule, actor: Actor, options: RolloutOptions) => Promise<Measurement | undefined>,
): Promise<Comparison | undefined> {
  if (!policy.alternatives || outcomes.length === 0) return undefined;
  const costs = outcomes.map(async ({ module, rollout }) => {
    const others = variantsOf(policy)
      .slice(1)
      .map((variant) => compile(module, { kind: 'greedy', policy: variant }, { sizesOnly: true }));
    const tried = [rollout, ...(await Promise.all(others))].map((each) => each?.functionCosts);
    return {
      baseline: module.baseline.cost,
      policy: Math.min(module.baseline.cost, chooseVariants(policy, tried)!.cost),
    };
  });
  return addComparisons(await Promise.all(costs));
}
