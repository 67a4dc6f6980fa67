import { least } from 'd3-array';
import * as z from 'zod';
import { PROBLEM_INFO } from '../../../shared/problems/registry';
import { rewardOf } from '../../../shared/reward';
import { sum } from '../../../shared/statistics';
import type { Learner, StepContext, TrainingModule } from '../../learners/learner';
import { compileGreedily, sampleForEntropy } from '../../learners/sampling';
import { positive, repeats, stepSettings } from '../../learners/settings';
import { SOFTMAX } from '../../policy/exploration';
import type { ModuleChoice, Policy } from '../../policy/policy';
import type { Actor } from '../../rollouts/actor';
import { bestOf, type Line, type ModuleSearch, newSearch, type Proposal, totalOf, withCounts } from './lines';
import { proposeOptions, proposeWeights, type Screen } from './proposals';

const settingsSchema = z.strictObject({
  ...stepSettings(500, 4),
  screens: repeats.default(12).meta({
    title: 'Screens',
    description:
      'Quick compiles before each run of the workload, for a module that held all the time. Colder ones get fewer.',
  }),
  spread: positive.default(1).meta({
    title: 'Spread',
    description: "The largest perturbation of a function's weights. Smaller ones are tried too.",
  }),
  allocatorOptions: z.boolean().default(true).meta({
    title: 'Allocator options',
    description: "Whether each module may also change the settings of LLVM's allocator.",
  }),
});
type Settings = z.infer<typeof settingsSchema>;
type Context = StepContext<Settings>;

/**
 * Finds each hot function a policy of its own, and each module the allocator's best settings. Quick compiles screen the
 * candidates by their estimated instructions. A run of the workload then counts one candidate in every function at once.
 */
export const choice: Learner<Settings, ModuleSearch[]> = {
  name: 'choice',
  help: 'gives each hot function of a profiled program the policy under which it executes the fewest instructions',
  settings: settingsSchema,
  supports: (problem) => PROBLEM_INFO[problem].profiled !== undefined,
  needsProfile: true,
  compilesAModule: ({ screens }) => screens / 2,
  exploration: SOFTMAX,

  initialState: () => [],

  async step(policy, before, context) {
    const { modules, settings, step } = context;
    const plain = await context.instructions!.plain();
    const searches = modules.map(
      (module) =>
        structuredClone(before.find(({ name }) => name === module.name)) ??
        newSearch(module, plain.modules.get(module.name)!),
    );
    const weightsUnder =
      (lineOf: (search: ModuleSearch) => Line, stream: string) =>
      (search: ModuleSearch, screen: Screen): Promise<Proposal | undefined> =>
        proposeWeights(search, lineOf(search).options, screen, {
          policy,
          spread: settings.spread,
          seed: context.seed(search.name, stream),
        });
    // The best settings under LLVM's own advisor get their turn, since tuned weights would hide them for good.
    const unadvised = ({ lines }: ModuleSearch): Line =>
      least(
        lines.filter(({ functions }) => !functions),
        totalOf,
      )!;
    const [sampled, ...trials] = await Promise.all([
      sampleForEntropy(context, policy, SOFTMAX),
      trial(policy, searches, context, false, async (search, screen) => {
        const options = settings.allocatorOptions ? await proposeOptions(search, screen) : undefined;
        return options ?? weightsUnder(unadvised, 'first')(search, screen);
      }),
      // It screens while the first is counted.
      trial(policy, searches, context, true, weightsUnder(step % 2 === 1 ? unadvised : bestOf, 'second')),
    ]);

    const state = searches.map((search, at) =>
      trials.reduce((merged, counted) => withCounts(merged, counted[at]), search),
    );
    const chosen = {
      ...policy,
      choices: state.flatMap((search) => (bestOf(search) === search.lines[0] ? [] : choiceOf(search, bestOf(search)))),
    };
    const gain = sum(state.map((search) => totalOf(search.lines[0]) - totalOf(bestOf(search))));
    return {
      policy: chosen,
      state,
      outcomes: await compileGreedily(chosen, context, { sizesOnly: true }),
      sampled,
      metrics: { executed_reward: rewardOf(plain.total, plain.total - gain) },
    };
  },
};

function choiceOf(
  { name }: ModuleSearch,
  { options, functions }: Pick<ModuleChoice, 'options' | 'functions'>,
): ModuleChoice {
  return { name, options, functions: functions?.map((each) => ({ name: each.name, weights: each.weights })) };
}

/** One proposal for each module, all counted in one run. A failed run counts for none of them. */
async function trial(
  policy: Policy,
  searches: ModuleSearch[],
  context: Context,
  background: boolean,
  propose: (search: ModuleSearch, screen: Screen) => Promise<Proposal | undefined>,
): Promise<(Proposal | undefined)[]> {
  const whole = sum(searches.map(({ lines }) => totalOf(lines[0])));
  const screenOf = (search: ModuleSearch, module: TrainingModule): Screen => ({
    compiles: Math.ceil(context.settings.screens * Math.sqrt(totalOf(search.lines[0]) / whole)),
    async compile(candidate) {
      const actor: Actor = { kind: 'greedy', policy: { ...policy, choices: [choiceOf(search, candidate)] } };
      return (await context.rollout(module, actor, { sizesOnly: true, background }))?.rollout;
    },
  });
  const proposals = await Promise.all(
    searches.map((search, at) => propose(search, screenOf(search, context.modules[at]))),
  );
  const choices = searches.flatMap((search, at) => (proposals[at] ? choiceOf(search, proposals[at]) : []));
  const counts = choices.length > 0 ? await context.instructions!.under({ ...policy, choices }) : undefined;
  return proposals.map((proposal, at) => proposal && { ...proposal, counts: counts?.modules.get(searches[at].name) });
}
