import { bisectLeft } from 'd3-array';
import { UserError } from '../../shared/errors';
import { PROBLEM_INFO } from '../../shared/problems/registry';
import { Random } from '../../shared/random';
import { mean, sum } from '../../shared/statistics';
import { columnOf, tensorNameOf } from '../compiler/tensor-spec';
import { fitRule, widened } from '../policy/deferral';
import { actionSpaceOf, distributionOf } from '../policy/distributions';
import type { Exploration } from '../policy/exploration';
import { chosenFeatures } from '../policy/feature-choice';
import { Layout } from '../policy/layout';
import { randomNetwork } from '../policy/network';
import { outputSpecOf, type Policy, withWeights } from '../policy/policy';
import { fitScaling, signView } from '../policy/scaling';
import { Scorer } from '../policy/scorer';
import type { ForeignModel } from '../policy/tflite/foreign-model';
import { readVocabulary } from '../policy/vocabulary-file';
import type { Actor } from '../rollouts/actor';
import type { Rollout } from '../rollouts/job';
import type { Problem } from '../rollouts/problem';
import { observationAt } from '../rollouts/trajectory-recorder';
import { joinFloats } from './fitting/arrays';
import { cloneActionsTask } from './fitting/cloning';
import { fitRowsTask } from './fitting/supervised';
import { type StepContext, survivors } from './learner';

/** Short of certainty, so that the learners that follow have something to explore. */
const CONFIDENCE = 0.99;
/** A rule is fitted over features that nearly repeat each other, which converges slowly. */
const UPDATES = { logistic: 2000, squared: 12_000 };
const LEARNING_RATE = { logistic: 0.01, squared: 0.03 };
const CLONING = { updates: 600, learningRate: 0.01, entropyBonus: 0 };
/** From the lowest continuous answer to the highest: as wide as a rule's logits range. */
const RANK_LOGITS = 10;
const MAX_LESSONS = 20_000;
const MAX_CHECKED = 4000;

interface Lesson {
  observation: Float32Array;
  action: number;
  heuristicAction: number;
}

/** The warm start: a policy that copies another tool's model, or else the problem's teacher, on the context's modules. */
export async function imitate(
  context: StepContext,
  exploration: Exploration,
  model?: ForeignModel,
): Promise<{ policy: Policy; agreement?: number }> {
  const { problem, config } = context;
  const vocabulary = model?.vocabulary ?? (await readVocabulary(config.vocabulary, config.problem));
  const actor: Actor = model ? { kind: 'foreign', policy: model } : { kind: 'heuristic' };
  // Whoever teaches, the policy defers to LLVM.
  const request = { trace: true, vocabulary, askHeuristic: model && problem.decisiveFeature !== undefined };
  const rollouts = (await survivors(context.modules.map((module) => context.rollout(module, actor, request))))
    .map(({ rollout }) => rollout)
    .filter(({ trajectory }) => trajectory.actions.length > 0);
  if (rollouts.length === 0) {
    throw new UserError(
      `clang asked no ${config.problem} question on these training modules. ` +
        (config.profiled
          ? 'These hot functions have registers enough. Profile other work, or raise --coverage.'
          : 'Choose larger ones, not built at -O0.'),
    );
  }
  const { features } = rollouts[0].trajectory;
  const lessons = spreadOver(rollouts, MAX_LESSONS);
  const layout = new Layout(features);
  const observations = joinFloats(lessons.map(({ observation }) => observation));
  const { rows, legal } = layout.rowsOf(observations);
  const eachRow = legal.flat().map((_, row) => rows.subarray(row * layout.rowWidth, (row + 1) * layout.rowWidth));
  const untrained = widened(deferring(untrainedPolicy(features, eachRow, exploration, context), lessons, problem), [
    rows,
  ]);

  const space = actionSpaceOf(features, problem.decision);
  const rule = model ? undefined : problem.teacher.rule?.(features);
  const actions = Float32Array.from(lessons, ({ action }) => action);
  const start = { policy: untrained, seed: context.seed('imitation') };
  const fit = (loss: 'logistic' | 'squared', targets: Float32Array): Promise<Float32Array> =>
    context.compute(fitRowsTask, {
      ...start,
      rows,
      targets,
      loss,
      importance: targets.map(() => 1),
      updates: UPDATES[loss],
      learningRate: LEARNING_RATE[loss],
      weightDecay: loss === 'logistic' ? 0.03 : 0,
    });
  const copyAnswers = {
    binary: () =>
      fit(
        'logistic',
        actions.map((action) => (action === 1 ? CONFIDENCE : 1 - CONFIDENCE)),
      ),
    choice: () =>
      context.compute(cloneActionsTask, {
        ...start,
        ...CLONING,
        observations,
        actions,
        importance: actions.map(() => 1),
      }),
    continuous: () => fit('squared', ranksOf(actions)),
  }[space];
  const policy = withWeights(
    { ...untrained, ...(vocabulary && { vocabulary }) },
    await (rule ? fit('squared', Float32Array.from(eachRow, rule)) : copyAnswers()),
  );
  return {
    policy,
    agreement: space === 'continuous' ? undefined : agreementOf(policy, spreadOver(rollouts, MAX_CHECKED), rule),
  };
}

/** At most `limit` decisions, evenly spaced. */
function spreadOver(rollouts: Rollout[], limit: number): Lesson[] {
  const stride = Math.ceil(sum(rollouts.map(({ trajectory }) => trajectory.actions.length)) / limit);
  return rollouts.flatMap(({ trajectory, heuristicActions = trajectory.actions }) =>
    [...trajectory.actions.keys()]
      .filter((index) => index % stride === 0)
      .map((index) => ({
        observation: observationAt(trajectory, index),
        action: trajectory.actions[index],
        heuristicAction: heuristicActions[index],
      })),
  );
}

/** LLVM uses only the order of continuous answers, and another tool's may have any scale. */
function ranksOf(actions: Float32Array): Float32Array {
  const sorted = actions.toSorted();
  return actions.map((action) => (RANK_LOGITS * bisectLeft(sorted, action)) / sorted.length);
}

function untrainedPolicy(
  features: Policy['features'],
  rows: Float32Array[],
  exploration: Exploration,
  { config, problem, seed }: StepContext,
): Policy {
  const { decision, ignoredFeatures, decisiveFeature } = problem;
  const { hiddenUnits = PROBLEM_INFO[config.problem].hiddenUnits } = config;
  const sample = rows.filter((_, index) => index % Math.ceil(rows.length / MAX_LESSONS) === 0);
  const chosen = chosenFeatures(features, ignoredFeatures, config.features);
  const inputs = [...rows[0].keys()].flatMap((column) => {
    const feature = features.at(column);
    if (feature && !chosen.has(feature.name)) return [];
    const views = fitScaling(
      column,
      sample.map((row) => row[column]),
      // The numbers of an embedding are no shares.
      feature?.type === 'float' && feature.name === tensorNameOf(feature.name),
    );
    if (!feature) return views.slice(1);
    // A softmax can only change answers that are in some doubt, and this view leaves none.
    if (feature.name === decisiveFeature && exploration.kind === 'flips') return [...views, signView(column)];
    return views;
  });
  return {
    problem: config.problem,
    features,
    inputs,
    network: randomNetwork([inputs.length, ...hiddenUnits, 1], new Random(seed('weights'))),
    outputSpec: outputSpecOf(decision),
  };
}

/** Only where a feature that it reads tells the teacher's answer can a model stand in for LLVM. The ranges start empty. */
function deferring(policy: Policy, lessons: Lesson[], { decisiveFeature = '' }: Problem): Policy {
  const { features, inputs } = policy;
  const decisive = columnOf(features, decisiveFeature);
  if (!inputs.some(({ feature }) => feature === decisive)) return policy;
  const ranges = [...new Set(inputs.map(({ feature }) => feature))].map((feature) => ({ feature, low: 0, high: 0 }));
  const heuristic = lessons.map(({ observation, heuristicAction }) => ({ observation, action: heuristicAction }));
  return { ...policy, deferral: { ranges, rule: fitRule(decisive, heuristic) } };
}

/** A rule often ranks several candidates alike, and any of them agrees with it. */
function agreementOf(policy: Policy, lessons: Lesson[], rule?: (row: Float32Array) => number): number {
  const scorer = new Scorer(policy);
  const layout = new Layout(policy.features);
  const { greedy } = distributionOf(policy);
  return mean(
    lessons.map(({ observation, action }) => {
      const answer = greedy(scorer.logits(observation));
      const ranks = rule && layout.score(observation, rule);
      return Number(ranks ? ranks[answer] === ranks[action] : answer === action);
    }),
  );
}
