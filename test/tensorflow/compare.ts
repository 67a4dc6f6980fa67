// `npm run test:tensorflow`: makes policies with TensorFlow's converter, compiles with each, and asks TensorFlow the same
// questions. PYTHON names a Python that has TensorFlow. With --fixtures the models are small, and are kept for `npm test`.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { loadForeignModel } from '../../electron/policy/tflite/foreign-folder';
import { withSelector } from '../../electron/policy/tflite/foreign-model';
import { problems } from '../../electron/problems/registry';
import type { Actor } from '../../electron/rollouts/actor';
import { observationAt } from '../../electron/rollouts/trajectory-recorder';
import { type ProblemName, PROBLEMS } from '../../shared/problems/registry';
import { smallCorpus } from '../support/corpora';
import { rolloutsOf } from '../support/rollouts';
import { tempFolder } from '../support/temp';

const MODELS = [['bucketized'], ['combined', 'first'], ['combined', 'second'], ['eviction'], ['priority']];
const FIXTURE_FEATURES = [
  'cost_estimate',
  'callee_users',
  'callee_basic_block_count',
  'mask',
  'use_def_density',
  'progress',
  'li_size',
  'weight',
];
const FIXTURE_DECISIONS = 60;

const makesFixtures = process.argv.includes('--fixtures');
const folder = tempFolder();
const corpus = await smallCorpus();
const python = (command: string) =>
  execa(process.env.PYTHON ?? 'python3', ['test/tensorflow/models.py', command, folder], {
    env: { TF_CPP_MIN_LOG_LEVEL: '2' },
  });

/** Every question of a real clang over a corpus, and the actor's answers. */
async function compiled(problem: ProblemName, actor: Actor) {
  const { modules, rollout } = await rolloutsOf(corpus, problem);
  const trajectories = await Promise.all(
    modules.map(async (module) => (await rollout(module, actor, { timeoutSeconds: 1200 })).trajectory),
  );
  const kept = trajectories.filter(({ actions }) => actions.length > 0);
  return {
    features: kept[0].features,
    // JSON has no infinity.
    observations: kept.flatMap((one) =>
      Array.from(one.actions, (_, i) => Array.from(observationAt(one, i), (x) => (Number.isFinite(x) ? x : String(x)))),
    ),
    answers: kept.flatMap(({ actions }) => [...actions]),
  };
}

for (const problem of PROBLEMS) {
  const seen = await compiled(problem, { kind: 'heuristic' });
  const size = makesFixtures
    ? { read: FIXTURE_FEATURES, quantiles: 15, hiddenUnits: [8] }
    : { read: seen.features.map(({ name }) => name), quantiles: 999, hiddenUnits: [80, 40] };
  writeFileSync(
    path.join(folder, `${problem}.json`),
    JSON.stringify({ ...seen, ...size, decision: problems[problem].decision }),
  );
}
await python('make');

const askedFile = (name: string, selector = '') => path.join(folder, name, `asked${selector && `-${selector}`}.json`);
for (const [name, selector] of MODELS) {
  const policy = await loadForeignModel(withSelector(path.join(folder, name), selector));
  const asked = await compiled(policy.problem, { kind: 'foreign', policy });
  writeFileSync(askedFile(name, selector), JSON.stringify({ ...asked, selector }));
}
await python('decide');

for (const [name, selector] of MODELS) {
  const { features, observations, answers, decisions } = JSON.parse(readFileSync(askedFile(name, selector), 'utf8'));
  const equal = answers.filter((answer: number, i: number) => answer === decisions[i]).length;
  const commonest = Math.max(
    ...[...new Set(answers)].map((one) => answers.filter((answer: number) => answer === one).length),
  );
  console.log(
    `${withSelector(name, selector)}: ${equal} of ${answers.length} decisions equal TensorFlow's; the commonest answer is ${commonest} of them.`,
  );
  assert.equal(equal, answers.length);
  assert.ok(commonest < 0.9 * answers.length);
  if (!makesFixtures) continue;
  const some = (all: unknown[]) =>
    all.filter((_, i) => i % Math.ceil(all.length / (name === 'eviction' ? 12 : FIXTURE_DECISIONS)) === 0);
  writeFileSync(
    askedFile(name, selector),
    JSON.stringify({ features, observations: some(observations), decisions: some(decisions) }),
  );
}
await assert.rejects(loadForeignModel(path.join(folder, 'unsupported')), /MatrixDeterminant/);

if (makesFixtures) {
  const filter = (file: string) =>
    path.basename(file) !== 'saved' && !PROBLEMS.some((one) => file.endsWith(`/${one}.json`));
  cpSync(folder, 'test/fixtures/converted', { recursive: true, filter });
}
