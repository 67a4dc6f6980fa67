import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { readableFeatures, tensorsOf } from '../../../electron/compiler/tensor-spec';
import { writeEmbeddedModel } from '../../../electron/policy/cpp/embedded-model';
import { chosenFeatures } from '../../../electron/policy/feature-choice';
import { loadPolicy } from '../../../electron/policy/policy-file';
import { foreignModel } from '../../../electron/policy/model';
import { decisionModel } from '../../../electron/policy/tflite/decision-graph';
import { encodeModel } from '../../../electron/policy/tflite/flatbuffer';
import { readVocabulary } from '../../../electron/policy/vocabulary-file';
import { observationAt } from '../../../electron/rollouts/trajectory-recorder';
import { checkFeatures } from '../../../electron/training/check-features';
import { checkedConfig } from '../../../electron/training/folder/config-schema';
import { loadInitialPolicy } from '../../../electron/training/initial-policy';
import { whittle, whittleOk } from '../../support/cli';
import { rolloutsOf } from '../../support/rollouts';
import { tempFolder } from '../../support/temp';
import { tinyCorpus } from '../../support/tiny-corpus';
import { findClang19 } from '../../support/tools';
import { tinyConfig } from '../../support/trials';
import { clang, workshop } from '../launcher/workshop';
import { decisionsOf, evenPolicy } from '../policy/test-policies';
import { loadTflite } from '../policy/tflite/lite-runtime';

const [corpus, clang19] = [await tinyCorpus(), await findClang19()];
const VOCABULARY = path.resolve('docs/opcode-counts.json');

const tensors = Object.entries({ a_size: 1, b_size: 1, whole: 1, vector: 2 }).map(([name, length]) => ({
  name,
  port: 0,
  type: 'float' as const,
  shape: [length],
}));
const choose = (setting?: string) => [...chosenFeatures(readableFeatures(tensors), ['whole'], setting)].join(' ');

test.each([
  [undefined, 'a_size b_size vector[0] vector[1]'],
  ['!*_size', 'vector[0] vector[1]'],
  [' b_size,\r\nvector[1] ', 'b_size vector[1]'],
  ['default whole !vec* !a_size', 'b_size whole'],
])('the features %j are %s', (setting, names) => expect(choose(setting)).toBe(names));

test('a choice that names or leaves nothing is refused, and no run is made', async () => {
  expect(() => choose('!*')).toThrow('nothing to read');
  expect(() => choose('size')).toThrow('No feature matches "size". This clang sends a_size, b_size, whole, vector.');
  const out = path.join(tempFolder(), 'run');
  expect((await whittle(['train', '--corpus', corpus, '--features', '!cost', '--out', out])).stderr).toContain(
    'cost_estimate',
  );
  expect(existsSync(out)).toBe(false);
});

test('a run trains on the chosen features and embeddings, and its policy needs no flag for them', async () => {
  const cwd = tempFolder();
  const config = tinyConfig(corpus, { steps: 1, features: '*_embedding callee_users', vocabulary: VOCABULARY });
  writeFileSync(path.join(cwd, 'config.json'), JSON.stringify(config));
  await whittleOk(['train', '--config', 'config.json', '--out', 'run'], { cwd });
  const folder = path.join(cwd, 'run/checkpoints/1');
  const policy = await loadPolicy(folder);
  const read = [...new Set(policy.inputs.map(({ feature }) => policy.features[feature]))];
  expect(
    tensorsOf(read)
      .map(({ name, shape }) => `${name} ${shape}`)
      .sort(),
  ).toEqual(['callee_embedding 8', 'callee_users 1', 'caller_embedding 8']);
  expect(policy.deferral).toBeUndefined();
  expect(await workshop({}, ['--no-guard']).cc(folder, '-Oz -c grows.c')).toMatchObject({ exitCode: 0, stderr: '' });

  const goOn = (changes: object) => loadInitialPolicy(folder, checkedConfig({ ...config, ...changes }));
  expect(await goOn({})).toEqual(policy);
  await expect(goOn({ features: 'callee_users' })).rejects.toThrow('keeps its own features');
});

test("embeddings are clang's own, and decide alike in Whittle, in TFLite and in C++", async () => {
  const { modules, rollout } = await rolloutsOf(corpus);
  const [vocabulary, cacheFolder] = [await readVocabulary(VOCABULARY, 'inlining'), tempFolder()];
  const plain = await rollout(modules[1], { kind: 'heuristic' }, { cacheFolder });
  const compiled = await Promise.all(
    modules.map((module) => rollout(module, { kind: 'heuristic' }, { vocabulary, cacheFolder, trace: true })),
  );
  const { trajectory } = compiled[1];
  expect([compiled[1].cost, trajectory.actions]).toEqual([plain.cost, plain.trajectory.actions]);
  // In this module, help<N> makes N + 1 calls.
  const calls = trajectory.features.findIndex(({ name }) => name === 'callee_embedding[0]');
  for (const [index, callee] of trajectory.sites!.callees.entries())
    expect(observationAt(trajectory, index)[calls]).toBe(Number(trajectory.sites!.names[callee].at(-1)) + 1);

  const observations = compiled.flatMap((one) =>
    Array.from(one.trajectory.actions, (_, at) => observationAt(one.trajectory, at)),
  );
  const policy = { ...evenPolicy({ features: trajectory.features, observations }, [8]), vocabulary };
  const [expected, sent] = [decisionsOf(policy, observations), tensorsOf(policy.features)];
  expect(new Set(expected).size).toBe(2);

  const model = await loadTflite(encodeModel(decisionModel(policy)));
  expect(model.inputNames).toContain('action_callee_embedding:0');
  for (const [index, observation] of observations.entries())
    expect(Number((await model.run(observation, sent))[0].readBigInt64LE())).toBe(expected[index]);
  const alone = { ...policy, tflite: encodeModel(decisionModel(policy)), name: 'model' };
  const decide = (await foreignModel(alone)).bind(policy.features);
  expect(observations.map((observation) => decide(observation, ''))).toEqual(expected);

  const cwd = tempFolder();
  await writeEmbeddedModel(cwd, policy);
  const reads = sent.map(
    ({ name, type, shape }) =>
      `for (int I = 0; I < ${shape}; ++I) ((${type} *)M.arg_data(M.LookupArgIndex("feed_${name}")))[I] = *Next++;`,
  );
  const input = `#include "InlinerSizeModel.cpp"
    extern "C" int putchar(int);
    const double Values[] = {${observations.map((row) => row.join()).join()}};
    int main() {
      llvm::InlinerSizeModel M;
      for (const double *Next = Values; Next < Values + sizeof Values / 8; putchar('0' + *(int64_t *)M.result_data(0))) { ${reads.join('\n')} M.Run(); }
    }`;
  await execa(clang, ['--driver-mode=g++', '-I.', '-xc++', '-', '-o', 'decide'], { cwd, input });
  expect((await execa(path.join(cwd, 'decide'))).stdout).toBe(expected.join(''));
});

test.each([
  ['{"Opcodes":{"Ret":[1]},"Types":{"VoidTy":[1,2]},"Arguments":{"Constant":[1]}}', 'one length'],
  ['{"Ret":[1]}', 'Opcodes'],
])('the vocabulary %s is refused', async (text, message) => {
  const file = path.join(tempFolder(), 'vocabulary.json');
  writeFileSync(file, text);
  await expect(readVocabulary(file, 'inlining')).rejects.toThrow(message);
});

test.skipIf(!clang19)('a clang without embeddings is named', async () => {
  const own = tempFolder();
  await execa(clang19!, ['-Oz', '-c', '-emit-llvm', '-xc', '-', '-o', 'a.o.bc'], {
    cwd: own,
    input: 'int f(void) { return 1; }',
  });
  writeFileSync(path.join(own, 'a.o.cmd'), readFileSync(path.join(corpus, 'a.o.cmd')));
  writeFileSync(path.join(own, 'corpus_description.json'), '{"has_thinlto":false,"modules":["a.o"]}');
  const config = checkedConfig(tinyConfig(own, { clang: clang19, vocabulary: VOCABULARY }));
  await expect(checkFeatures(config)).rejects.toThrow('has no IR2Vec embeddings');
});
