// Decisions that are kept from one step to the next, with what they earned.
import { group } from 'd3-array';
import { sum } from '../../shared/statistics';
import type { Exploration } from '../policy/exploration';
import type { Policy } from '../policy/policy';
import type { Actor } from '../rollouts/actor';
import { observationAt } from '../rollouts/trajectory-recorder';
import { joinFloats } from './fitting/arrays';
import type { Episode, Outcome, SampledOutcome, StepContext, TrainingModule } from './learner';
import { sampledActor } from './sampling';
import { positive, repeats } from './settings';

export const experienceSettings = {
  rolloutsPerModule: repeats.default(4).meta({
    title: 'Rollouts a module',
    description: 'Exploring compiles of each module a step, beside the greedy one.',
  }),
  memoryMegabytes: positive.max(64).default(4).meta({
    title: 'Memory (MB)',
    description: 'How much of the earlier decisions is kept to learn from. The oldest go first.',
  }),
  updates: repeats
    .default(300)
    .meta({ title: 'Updates', description: 'Gradient steps of a fit, of 128 decisions each.' }),
  learningRate: positive.default(0.001).meta({ title: 'Learning rate', description: "Adam's step size." }),
};

/** The decisions that earned one reward together, in their order. */
export interface Experience {
  /** Names the module, function or subset, and is the same in every step. */
  id: string;
  /** Of its modules, under LLVM's heuristic. */
  baselineCost: number;
  observations: Float32Array;
  actions: Float32Array;
  reward: number;
}

export interface Explored {
  greedy: Experience[];
  exploring: Experience[];
  outcomes: Outcome[];
  sampled: SampledOutcome[];
}

/** Compiles the step's modules once greedily, and `rollouts` times exploring. A compile that fails is no experience. */
export async function explore(
  policy: Policy,
  exploration: Exploration,
  rollouts: number,
  context: StepContext,
): Promise<Explored> {
  const groups = context.objective.groups(context.modules);
  const compile = (draw?: number): Promise<Episode[]> => {
    const actorOf = (module: TrainingModule): Actor =>
      draw === undefined ? { kind: 'greedy', policy } : sampledActor(context, module, policy, exploration, draw);
    return Promise.all(groups.map((modules) => context.runEpisode(modules, actorOf, { needsDecisions: true })));
  };
  const [greedy, ...draws] = await Promise.all([
    compile(),
    ...Array.from({ length: rollouts }, (_, draw) => compile(draw)),
  ]);
  const exploring = draws.flat();
  return {
    greedy: greedy.flatMap((episode) => experiencesOf(episode, context)),
    exploring: exploring.flatMap((episode) => experiencesOf(episode, context)),
    outcomes: greedy.flatMap(({ outcomes }) => outcomes),
    sampled: exploring.flatMap(({ outcomes }) => outcomes.map((outcome) => ({ ...outcome, exploration }))),
  };
}

function experiencesOf({ outcomes, rewards }: Episode, { objective }: StepContext): Experience[] {
  const decisions = outcomes.flatMap((outcome) => {
    const { trajectory } = outcome.rollout;
    return Array.from(trajectory.actions, (action, index) => ({
      key: objective.rewardKeyOf(outcome, index),
      observation: observationAt(trajectory, index),
      action,
    }));
  });
  const byKey = group(decisions, ({ key }) => key);
  return [...(rewards ?? [])].flatMap(([key, reward]) => {
    const own = byKey.get(key);
    if (!own) return [];
    return {
      id: `${outcomes[0].module.id} ${key}`,
      baselineCost: sum(outcomes.map(({ module }) => module.baseline.cost)),
      observations: joinFloats(own.map(({ observation }) => observation)),
      actions: Float32Array.from(own, ({ action }) => action),
      reward,
    };
  });
}

/** The last of them that fit. */
export function newest(experiences: readonly Experience[], megabytes: number): Experience[] {
  let left = megabytes * 2 ** 20;
  return experiences.slice(experiences.findLastIndex(({ observations }) => (left -= observations.byteLength) < 0) + 1);
}
