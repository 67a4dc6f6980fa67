import { cpSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findCompiler } from '../../../../electron/compiler/toolchain';
import { createRun } from '../../../../electron/library/create-run';
import { loadModel } from '../../../../electron/policy/decider';
import { foreignModel } from '../../../../electron/policy/model';
import { loadPolicy } from '../../../../electron/policy/policy-file';
import { writePolicyFolder } from '../../../../electron/policy/tflite/policy-folder';
import { greedyActor } from '../../../../electron/rollouts/actor';
import { checkedConfig } from '../../../../electron/training/folder/config-schema';
import { freeColour } from '../../../../electron/training/folder/labels';
import { whittleOk } from '../../../support/cli';
import { rolloutsOf } from '../../../support/rollouts';
import { tempFolder } from '../../../support/temp';
import { tinyCorpus } from '../../../support/tiny-corpus';
import { tinyConfig, Trial } from '../../../support/trials';
import { constantPolicy } from '../constant-policy';

/** Made by `npm run test:tensorflow -- --fixtures`, with TensorFlow's own decisions. */
const converted = (name: string) => path.resolve('test/fixtures/converted', name);
const asked = (name: string) => {
  const [folder, selector] = name.split('@');
  return JSON.parse(readFileSync(converted(`${folder}/asked${selector ? `-${selector}` : ''}.json`), 'utf8'));
};
const opened = async (folder: string) => foreignModel(await loadModel(folder));
const corpus = await tinyCorpus();

function copyOf(name: string) {
  const folder = path.join(tempFolder(), 'leur modèle@2');
  cpSync(converted(name), folder, { recursive: true });
  return folder;
}

test.each(['bucketized', 'combined@first', 'combined@second', 'eviction', 'priority'])(
  '%s decides as TensorFlow did',
  async (name) => {
    const { features, observations, decisions } = asked(name);
    const decide = (await opened(converted(name))).bind(features);
    expect(observations.map((values) => decide(Float32Array.from(values, Number), ''))).toEqual(decisions);
    expect(new Set(decisions).size).toBeGreaterThan(1);
  },
);

test('a missing feature is named, unless no operator reads it, and an illegal choice never reaches clang', async () => {
  const { features, observations } = asked('eviction');
  const model = await opened(converted('eviction'));
  const without = (name: string) => features.filter((feature) => feature.name !== name);
  expect(() => model.bind(without('use_def_density'))).toThrow('Only the policy has: use_def_density (33 values)');
  expect(() => model.bind(without('is_hint'))).not.toThrow();
  expect(() => model.bind(features)(new Float32Array(observations[0].length), '')).toThrow(
    'answered 0, which is not legal',
  );
});

test('a flip replaces one answer of a model', async () => {
  const [{ modules, rollout }, policy] = [await rolloutsOf(corpus), await loadModel(converted('bucketized'))];
  const firstAnswer = async (overrides?) =>
    (await rollout(modules[0], greedyActor(policy, overrides))).trajectory.actions[0];
  const own = await firstAnswer();
  expect(await firstAnswer([[0, 1 - own]])).toBe(1 - own);
});

const editSpec = (from: string, to: string) => (folder: string) => {
  const file = path.join(folder, 'output_spec.json');
  writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
};

test.each([
  ['unsupported', '', () => {}, 'lacks the operators MatrixDeterminant'],
  ['combined', '', () => {}, 'combines several models'],
  ['bucketized', '@first', () => {}, 'Leave out @first'],
  ['bucketized', '', editSpec('inlining_decision', 'unroll'), '"unroll", which Whittle does not decide'],
  ['bucketized', '', editSpec('"port": 0', '"port": 7'), /has no output \w+:7/],
  ['bucketized', '', (folder) => rmSync(path.join(folder, 'output_spec.json')), 'has no output_spec.json'],
  ['bucketized', '', (folder) => truncateSync(path.join(folder, 'model.tflite'), 900), /damaged|cannot run/],
  ['bucketized', '', (folder) => truncateSync(path.join(folder, 'model.tflite'), 2 ** 36), 'at most 64 MB'],
])('%s%s is refused with its cause (%#)', async (name, selector, damage, message) => {
  const folder = copyOf(name);
  damage(folder);
  await expect(loadModel(folder + selector)).rejects.toThrow(message);
});

test('evaluate and cc give the same bytes for a model alone as for the policy that it was made from', async () => {
  const [own, foreign] = [tempFolder(), tempFolder()];
  await writePolicyFolder(own, constantPolicy(false));
  cpSync(own, foreign, { recursive: true, filter: (file) => !file.endsWith('policy.json') });
  const [expected, got] = JSON.parse(
    await whittleOk([
      'evaluate',
      '--policy',
      own,
      '--policy',
      foreign,
      '--corpus',
      corpus,
      '--json',
      '--jobs',
      '1',
      '--no-cache',
    ]),
  );
  expect(got.modules).toEqual(expected.modules);
  expect(got.total.policy).not.toBe(got.total.baseline);

  const clang = (await findCompiler()).path;
  const input = 'static int twice(int x) { return x + x; } int f(int x) { return twice(x); }';
  const cc = ['cc', '--policy', foreign, '--no-guard', '--', clang, '-Oz', '-S', '-xc', '-', '-o', '-'];
  expect(await whittleOk(cc, { input })).toContain('twice');
});

test('a run from the window keeps a combined model, and teaches its network the one that was chosen', async () => {
  const gift = copyOf('combined');
  const config = checkedConfig(tinyConfig(corpus, { learner: 'es', steps: 1, initialPolicy: `${gift}@second` }));
  const { root } = await createRun(config, { version: 1, name: 'taught', notes: '', colour: freeColour([]) });
  rmSync(gift, { recursive: true });
  const trial = new Trial(config, root);
  await trial.finish();
  expect((await trial.run.metrics())[0].imitation_agreement).toBeGreaterThan(0.95);

  const { modules, rollout } = await rolloutsOf(corpus);
  const answers = async (actor) => [...(await rollout(modules[0], actor)).trajectory.actions];
  const taught = await answers({ kind: 'greedy', policy: await loadPolicy(trial.run.checkpoint(0)) });
  expect(taught).toEqual(await answers({ kind: 'foreign', policy: await loadModel(converted('combined@second')) }));
  expect(taught).not.toEqual(await answers({ kind: 'heuristic' }));
});
