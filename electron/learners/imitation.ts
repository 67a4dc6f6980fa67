import { UserError } from '../../shared/errors';
import { Random } from '../../shared/random';
import { mean, sum } from '../../shared/statistics';
import { columnOf } from '../compiler/tensor-spec';
import { fitRule, widened } from '../policy/deferral';
import { actionSpaceOf, distributionOf } from '../policy/distributions';
import { Layout } from '../policy/layout';
import { randomNetwork } from '../policy/network';
import { type Policy, withWeights } from '../policy/policy';
import { fitScaling, signView } from '../policy/scaling';
import { Scorer } from '../policy/scorer';
import { ruleOnRows, type Trajectory } from '../rollouts/problem';
import { problems } from '../problems/registry';
import { observationAt } from '../rollouts/trajectory-recorder';
import { joinFloats } from './fitting/arrays';
import { type StepContext, survivors } from './learner';

/** Short of certainty, so that the learners that follow have something to explore. */
const CONFIDENCE = 0.99;
/** A rule is fitted over features that nearly repeat each other, which converges slowly. */
const UPDATES = { logistic: 2000, squared: 12_000 };
const LEARNING_RATE = { logistic: 0.01, squared: 0.03 };
const MAX_LESSONS = 20_000;
const MAX_CHECKED = 4000;

interface Lesson {
  observation: Float32Array;
  action: number;
}

/** The warm start: a policy that copies the problem's teacher on the context's modules. */
export async function imitate(context: StepContext): Promise<{ policy: Policy; agreement?: number }> {
  const { problem } = context.config;
  const trajectories = (await survivors(context.modules.map((module) => context.rollout(module, { kind: 'heuristic' }, { trace: true }))))
    .map(({ rollout }) => rollout.trajectory)
    .filter(({ actions }) => actions.length > 0);
  if (trajectories.length === 0) {
    throw new UserError(`clang asked no ${problem} question on these training modules. Choose larger ones, not built at -O0.`);
  }
  const { features } = trajectories[0];
  const lessons = spreadOver(trajectories, MAX_LESSONS);
  const layout = new Layout(features);
  const { rows, legal } = layout.rowsOf(joinFloats(lessons.map(({ observation }) => observation)));
  const eachRow = legal.flat().map((_, row) => rows.subarray(row * layout.rowWidth, (row + 1) * layout.rowWidth));
  const untrained = widened(deferring(untrainedPolicy(features, eachRow, context), lessons), [rows]);

  const { decision, teacher } = problems[problem];
  const loss = 'logit' in teacher ? 'squared' : 'logistic';
  const targets = 'logit' in teacher
    ? Float32Array.from(eachRow, ruleOnRows(teacher, features))
    : Float32Array.from(lessons, ({ action }) => (action === 1 ? CONFIDENCE : 1 - CONFIDENCE));
  const policy = withWeights(untrained, await context.compute('fitRows', {
    policy: untrained, rows, targets, loss,
    importance: targets.map(() => 1),
    updates: UPDATES[loss],
    learningRate: LEARNING_RATE[loss],
    weightDecay: loss === 'logistic' ? 0.03 : 0,
    seed: context.seed('imitation'),
  }));
  const isDiscrete = actionSpaceOf(features, decision) !== 'continuous';
  return { policy, agreement: isDiscrete ? agreementOf(policy, spreadOver(trajectories, MAX_CHECKED)) : undefined };
}

/** At most `limit` decisions, evenly spaced. */
function spreadOver(trajectories: Trajectory[], limit: number): Lesson[] {
  const stride = Math.ceil(sum(trajectories.map(({ actions }) => actions.length)) / limit);
  return trajectories.flatMap((trajectory) => [...trajectory.actions.keys()]
    .filter((index) => index % stride === 0)
    .map((index) => ({ observation: observationAt(trajectory, index), action: trajectory.actions[index] })));
}

function untrainedPolicy(features: Policy['features'], rows: Float32Array[], { config, seed }: StepContext): Policy {
  const { decision, ignoredFeatures, decisiveFeature, hiddenUnits } = problems[config.problem];
  const sample = rows.filter((_, index) => index % Math.ceil(rows.length / MAX_LESSONS) === 0);
  const inputs = [...rows[0].keys()].flatMap((column) => {
    const feature = features.at(column);
    const views = fitScaling(column, sample.map((row) => row[column]), feature?.type === 'float');
    if (!feature) return views.slice(1);
    // ES and PPO can only change answers that are in some doubt, and this view leaves none.
    if (feature.name === decisiveFeature && config.learner === 'credit') return [...views, signView(column)];
    return ignoredFeatures.includes(feature.name) ? [] : views;
  });
  return {
    problem: config.problem,
    features,
    inputs,
    network: randomNetwork([inputs.length, ...config.hiddenUnits ?? hiddenUnits, 1], new Random(seed('weights'))),
    outputSpec: [{ logging_name: decision.name, tensor_spec: { ...decision, name: 'StatefulPartitionedCall' } }],
  };
}

/** Only where one feature tells the teacher's answer can a model stand in for LLVM. The ranges start empty. */
function deferring(policy: Policy, lessons: Lesson[]): Policy {
  const { problem, features, inputs } = policy;
  const decisive = columnOf(features, problems[problem].decisiveFeature ?? '');
  if (decisive < 0) return policy;
  const ranges = [...new Set(inputs.map(({ feature }) => feature))].map((feature) => ({ feature, low: 0, high: 0 }));
  return { ...policy, deferral: { ranges, rule: fitRule(decisive, lessons) } };
}

/** A rule often ranks several candidates alike, and any of them agrees with it. */
function agreementOf(policy: Policy, lessons: Lesson[]): number {
  const scorer = new Scorer(policy);
  const layout = new Layout(policy.features);
  const { greedy } = distributionOf(policy);
  const { teacher } = problems[policy.problem];
  const rule = 'logit' in teacher ? ruleOnRows(teacher, policy.features) : undefined;
  return mean(lessons.map(({ observation, action }) => {
    const answer = greedy(scorer.logits(observation));
    const ranks = rule && layout.score(observation, rule);
    return Number(ranks ? ranks[answer] === ranks[action] : answer === action);
  }));
}
