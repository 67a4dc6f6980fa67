// One allocation policy suits few functions, so a policy may hold several, and a choice among them.
import { sum } from '../../shared/statistics';
import { type FunctionWeights, type ModuleChoice, type Policy, withWeights } from './policy';

/** The file beside a policy that holds the profile that its choices were made with. */
export const PROFILE_FILE = 'profile.profdata';

/**
 * What a choice may tell LLVM, the likeliest gain first. Each moves the allocator, or the pressure on it, and none turns on
 * a pass that LLVM leaves off. clang 19 to 22 have them all.
 */
export const ALLOCATOR_OPTIONS = [
  // With these, a cold path spills, and the hot one need not save and restore a register.
  '-regalloc-csr-first-time-cost=1000',
  '-disable-machine-licm',
  '-phi-elim-split-all-critical-edges',
  '-join-globalcopies=0',
  '-split-spill-mode=size',
  '-regalloc-csr-first-time-cost=16000',
  '-split-threshold-for-reg-with-hint=100',
  '-split-spill-mode=default',
  '-twoaddr-reschedule=0',
  '-regalloc-csr-first-time-cost=60000',
];

export function optionFlags(options: readonly string[]): string[] {
  return options.flatMap((option) => ['-mllvm', option]);
}

/** The policy that answers in one module. Undefined where LLVM's own advisor does. */
export function policyOfChoice(policy: Policy, { functions }: Pick<ModuleChoice, 'functions'>): Policy | undefined {
  return functions && { ...policy, choices: undefined, functions };
}

/** The network and its alternatives, each as a policy of its own. */
export function variantsOf(policy: Policy): Policy[] {
  return [policy.network.weights, ...(policy.alternatives ?? [])].map((weights) => withWeights(policy, weights));
}

/** For each function, the variant that costs least. `costs` follow `variantsOf`, and one that failed has none. */
export function chooseVariants(
  policy: Policy,
  costs: readonly (ReadonlyMap<string, number> | undefined)[],
): { policy: Policy; cost: number } | undefined {
  const tried = variantsOf(policy).flatMap(({ network }, at) => (costs[at] ? { ...network, costs: costs[at] } : []));
  if (tried.length === 0) return undefined;
  // A function that a variant's remarks lack costs nothing there.
  const chosen = [...new Set(tried.flatMap((variant) => [...variant.costs.keys()]))].map((name) => {
    const own = tried.map((variant) => variant.costs.get(name) ?? 0);
    const cost = Math.min(...own);
    return { name, cost, weights: tried[own.indexOf(cost)].weights };
  });
  const functions = chosen.map(({ name, weights }): FunctionWeights => ({ name, weights }));
  return {
    policy: { ...withWeights(policy, tried[0].weights), functions },
    cost: sum(chosen.map(({ cost }) => cost)),
  };
}

export function describeChoice(choice: ModuleChoice | undefined, symbol: string): string {
  const isOwn = choice?.functions?.some(({ name }) => name === symbol);
  const advisor = choice?.functions ? (isOwn ? 'its own policy' : 'the network') : "LLVM's";
  return [advisor, ...(choice?.options ?? [])].join(' ');
}
