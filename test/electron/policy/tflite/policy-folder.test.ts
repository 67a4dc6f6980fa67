import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { loadPolicy } from '../../../../electron/policy/policy-file';
import { writePolicyFolder } from '../../../../electron/policy/tflite/policy-folder';
import { tempFolder } from '../../../support/temp';
import { decisionsOf, evenPolicy, type Observed, observeSmallCorpus } from '../test-policies';
import { loadTflite } from './lite-runtime';

let observed: Observed;
beforeAll(async () => {
  observed = await observeSmallCorpus();
});

test.each([[[]], [[16]], [[64, 32]], [[9, 7, 5, 8]]])('LiteRT decides as Whittle does, with hidden layers %j', async (hiddenUnits) => {
  const policy = evenPolicy(observed, hiddenUnits);
  const folder = tempFolder();
  await writePolicyFolder(folder, policy);
  const model = await loadTflite(await readFile(path.join(folder, 'model.tflite')));

  const decisions: number[] = [];
  for (const observation of observed.observations) decisions.push(Number((await model.run(observation))[0].readBigInt64LE()));
  expect(decisions).toEqual(decisionsOf(policy, observed.observations));
  expect(Math.min(...[0, 1].map((answer) => decisions.filter((decision) => decision === answer).length))).toBeGreaterThan(50);
});

test("the folder follows the rules of LLVM's loader, and reads back as the same policy", async () => {
  const policy = evenPolicy(observed, [4]);
  const folder = path.join(tempFolder(), 'ma règle');
  await writePolicyFolder(folder, policy);
  const model = await loadTflite(await readFile(path.join(folder, 'model.tflite')));
  const [{ logging_name, tensor_spec }] = JSON.parse(await readFile(path.join(folder, 'output_spec.json'), 'utf8'));

  expect(model.inputNames).toEqual(observed.features.map(({ name }) => `action_${name}:0`));
  expect(model.inputNames).not.toContain('action_inlining_default:0');
  expect(logging_name).toBe('inlining_decision');
  expect(tensor_spec).toMatchObject({ type: 'int64_t', shape: [1] });
  expect(model.outputNames).toEqual([`${tensor_spec.name}:${tensor_spec.port}`]);
  expect((await loadPolicy(folder)).network).toEqual(policy.network);
});
