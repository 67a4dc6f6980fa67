// The candidates that `choice` counts next in one module: those that quick compiles estimate to be best.
import { least } from 'd3-array';
import { flagName } from '../../corpus/flags';
import { ALLOCATOR_OPTIONS } from '../../policy/choices';
import { type ModuleChoice, type Policy, withWeights } from '../../policy/policy';
import { perturbedWeights } from '../../rollouts/actor';
import type { Rollout } from '../../rollouts/job';
import { advisedLine, bestOf, type Candidate, type ModuleSearch, type Proposal, totalOf } from './lines';

export interface Screen {
  /** How many this module may have. */
  compiles: number;
  /** Undefined when clang failed. */
  compile(candidate: Pick<ModuleChoice, 'options' | 'functions'>): Promise<Rollout | undefined>;
}

/** As shares of the spread. A small step changes a few evictions, and a large one starts afresh. */
const STEPS = [0.15, 0.4, 0.05, 1];

function toggled(options: string[], option: string): string[] {
  const others = options.filter((each) => flagName(each) !== flagName(option));
  return options.includes(option) ? others : [...others, option].sort();
}

/** Climbs from the best options so far, under LLVM's own advisor. It adds what it screened to `search`. */
export async function proposeOptions(search: ModuleSearch, screen: Screen): Promise<Proposal | undefined> {
  const { screened } = search;
  const bases = [bestOf(search).options, least(screened, ({ estimate }) => estimate ?? Infinity)!.options];
  const near = ALLOCATOR_OPTIONS.flatMap((option) => bases.map((base) => toggled(base, option)));
  const fresh = [...new Map(near.map((options) => [options.join(), options])).values()]
    .filter((options) => !screened.some((each) => each.options.join() === options.join()))
    .slice(0, screen.compiles);
  screened.push(
    ...(await Promise.all(
      fresh.map(async (options) => ({ options, estimate: (await screen.compile({ options }))?.cost })),
    )),
  );

  const counted = new Set(screened.filter(({ isCounted }) => isCounted).map(({ estimate }) => estimate));
  const hopeful = screened.filter(
    ({ estimate = Infinity }) => estimate < screened[0].estimate! && !counted.has(estimate),
  );
  const next = least(hopeful, ({ estimate }) => estimate);
  if (next) next.isCounted = true;
  return next && { options: next.options };
}

/** Perturbs each function's best weights, and takes for each the best that has not been counted under these options. */
export async function proposeWeights(
  search: ModuleSearch,
  options: string[],
  screen: Screen,
  { policy, spread, seed }: { policy: Policy; spread: number; seed: string },
): Promise<Proposal | undefined> {
  const line = advisedLine(search, options);
  const parents = (
    line ??
    least(
      search.lines.filter(({ functions }) => functions),
      totalOf,
    )
  )?.functions;
  const draws = await Promise.all(
    Array.from({ length: screen.compiles }, async (_, draw) => {
      // Under new options, the weights are first tried as they are.
      const distance = line || draw > 0 ? spread * STEPS[draw % STEPS.length] : 0;
      const functions = search.hot.map((name) => {
        const { weights } = parents?.find((each) => each.name === name) ?? policy.network;
        return { name, weights: perturbedWeights(withWeights(policy, weights), `${seed} ${draw}`, name, distance) };
      });
      const costs = (await screen.compile({ options, functions }))?.functionCosts;
      return costs ? functions.map((each): Candidate => ({ ...each, estimate: costs.get(each.name) ?? 0 })) : [];
    }),
  );

  let isNew = false;
  const functions = search.hot.flatMap((name, at) => {
    const own = draws.flatMap((draw) => draw[at] ?? []);
    const tried = line?.functions?.[at].tried ?? [];
    const untried = own.filter(({ estimate }) => !tried.includes(estimate));
    isNew ||= untried.length > 0;
    return least(untried.length > 0 ? untried : own, ({ estimate }) => estimate) ?? [];
  });
  return isNew ? { options, functions } : undefined;
}
