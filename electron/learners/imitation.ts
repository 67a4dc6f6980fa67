import { UserError } from '../../shared/errors';
import { Random } from '../../shared/random';
import { randomNetwork } from '../policy/network';
import { type Policy, withWeights } from '../policy/policy';
import { fitScaling } from '../policy/scaling';
import { problems } from '../problems/problems';
import { joinFloats } from './fitting/arrays';
import { type StepContext, survivors } from './learner';

/** Short of certainty, so that the learners that follow have something to explore. */
const CONFIDENCE = Number(process.env.X_CONF ?? 0.99);
const UPDATES = 2500;
const LEARNING_RATE = 0.01;
const MAX_SCALING_ROWS = 20_000;

/** The warm start: a policy that copies LLVM's heuristic on the context's modules. */
export async function imitate(context: StepContext): Promise<{ policy: Policy; agreement: number }> {
  const { config } = context;
  const lessons = (await survivors(context.modules.map((module) => context.rollout(module, { kind: 'heuristic' }, { trace: true }))))
    .map(({ rollout }) => rollout.trajectory)
    .filter(({ actions }) => actions.length > 0);
  if (lessons.length === 0) {
    throw new UserError('clang asked no inlining question on these training modules. Choose larger ones, built at -Oz or -Os rather than -O0.');
  }
  const { features } = lessons[0];
  const observations = joinFloats(lessons.map((lesson) => lesson.observations));
  const choices = joinFloats(lessons.map((lesson) => lesson.actions));

  const { decision, ignoredFeatures } = problems[config.problem];
  const stride = Math.ceil(choices.length / MAX_SCALING_ROWS);
  const rows = [...choices.keys()].filter((row) => row % stride === 0);
  const inputs = features.flatMap(({ name }, column) =>
    (ignoredFeatures.includes(name) ? [] : fitScaling(column, rows.map((row) => observations[row * features.length + column]))));
  const untrained: Policy = {
    problem: config.problem,
    features,
    inputs,
    network: randomNetwork([inputs.length, ...config.hiddenUnits, 1], new Random(context.seed('weights'))),
    outputSpec: [{ logging_name: decision.name, tensor_spec: { ...decision, name: 'StatefulPartitionedCall' } }],
  };

  const { weights, agreement } = await context.compute('fitLogistic', {
    policy: untrained,
    observations,
    targets: choices.map((choice) => (choice === 1 ? CONFIDENCE : 1 - CONFIDENCE)),
    importance: choices.map(() => 1),
    updates: UPDATES,
    learningRate: LEARNING_RATE,
    weightDecay: 0.03,
    seed: context.seed('imitation'),
  });
  return { policy: withWeights(untrained, weights), agreement };
}
