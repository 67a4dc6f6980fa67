import { ProgramSizes } from '../../electron/evaluation/program-sizes';
import { loadBuild, modulesTakingPolicy } from '../../electron/evaluation/recorded-build';
import type { Policy } from '../../electron/policy/policy';
import { withWorkers } from '../../electron/rollouts/workers';
import { measureOfPolicy } from '../../shared/measure';
import { addComparisons, type Comparison } from '../../shared/reward';
import { TIMEOUT_SECONDS } from './search-labels';

/** The real link of a recorded project under a policy, as `whittle cc` builds it with its guard and without. */
export function measureProject(
  corpus: string,
  policy: Policy,
  clang?: string,
): Promise<Record<'guarded' | 'unguarded', Comparison>> {
  return withWorkers(
    { problem: policy.problem, clang, timeoutSeconds: TIMEOUT_SECONDS },
    new AbortController().signal,
    async (workers) => {
      const build = await loadBuild([{ path: corpus }], workers.settings.compiler);
      const sizes = new ProgramSizes(build, workers, async (module, actor, options) => {
        const result = await workers.rollout(module, actor, options);
        if (!result.ok) throw new Error(`${module.name}: ${result.reason}`);
        return result;
      });
      const { programs } = await sizes.measure(policy, measureOfPolicy(policy));
      const unguarded = await sizes.explore(modulesTakingPolicy(build), async (module, keepObjectAt) => {
        const options = { keepObjectAt, cacheObject: true, sizesOnly: true };
        return (await workers.rollout(module, { kind: 'greedy', policy }, options)).ok;
      });
      if (!unguarded) throw new Error(`${corpus} does not link under the policy.`);
      return { guarded: addComparisons(programs), unguarded: addComparisons(unguarded) };
    },
  );
}
