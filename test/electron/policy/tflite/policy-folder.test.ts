import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import type { Policy } from '../../../../electron/policy/policy';
import { loadPolicy } from '../../../../electron/policy/policy-file';
import { writePolicyFolder } from '../../../../electron/policy/tflite/policy-folder';
import { tempFolder } from '../../../support/temp';
import { decisionsOf, deferring, evenPolicy, type Observed, observeSmallCorpus } from '../test-policies';
import { loadTflite } from './lite-runtime';

let observed: Observed;
beforeAll(async () => {
  observed = await observeSmallCorpus();
});

async function liteDecisions(policy: Policy) {
  const folder = tempFolder();
  await writePolicyFolder(folder, policy);
  const model = await loadTflite(await readFile(path.join(folder, 'model.tflite')));

  const decisions: number[] = [];
  for (const observation of observed.observations)
    decisions.push(Number((await model.run(observation))[0].readBigInt64LE()));
  return decisions;
}

test.each([[[]], [[16]], [[64, 32]], [[9, 7, 5, 8]]])(
  'LiteRT decides as Whittle does, with hidden layers %j',
  async (hiddenUnits) => {
    const policy = evenPolicy(observed, hiddenUnits);
    const decisions = await liteDecisions(policy);
    expect(decisions).toEqual(decisionsOf(policy, observed.observations));
    expect(
      Math.min(...[0, 1].map((answer) => decisions.filter((decision) => decision === answer).length)),
    ).toBeGreaterThan(50);
  },
);

test('LiteRT defers where Whittle does, with a yes and with a no', async () => {
  const network = evenPolicy(observed, [16]);
  const policy = deferring(network, observed);
  const decisions = await liteDecisions(policy);
  expect(decisions).toEqual(decisionsOf(policy, observed.observations));
  const changes = decisionsOf(network, observed.observations).map((own, index) => decisions[index] - own);
  expect(new Set(changes)).toEqual(new Set([-1, 0, 1]));
});

test("the folder follows the rules of LLVM's loader, and reads back as the same policy", async () => {
  const policy = deferring(evenPolicy(observed, [4]), observed);
  const folder = path.join(tempFolder(), 'ma règle');
  await writePolicyFolder(folder, policy);
  const model = await loadTflite(await readFile(path.join(folder, 'model.tflite')));
  const [{ logging_name, tensor_spec }] = JSON.parse(await readFile(path.join(folder, 'output_spec.json'), 'utf8'));

  expect(model.inputNames).toEqual(observed.features.map(({ name }) => `action_${name}:0`));
  expect(model.inputNames).not.toContain('action_inlining_default:0');
  expect(logging_name).toBe('inlining_decision');
  expect(tensor_spec).toMatchObject({ type: 'int64_t', shape: [1] });
  expect(model.outputNames).toEqual([`${tensor_spec.name}:${tensor_spec.port}`]);
  expect(await loadPolicy(folder)).toEqual(policy);
});
