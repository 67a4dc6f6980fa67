import { expect, test } from 'vitest';
import { imitate } from '../../../../electron/learners/imitation';
import { SOFTMAX } from '../../../../electron/policy/exploration';
import { functionEs } from '../../../../electron/problems/regalloc/function-es';
import { stepContext } from '../../../support/step-context';
import { crowdedCorpus } from '../../../support/tiny-corpus';

const context = await stepContext(await crowdedCorpus(), 1, {
  problem: 'eviction',
  hiddenUnits: [8],
  credit: { probes: 1 },
});
const warmStart = (await imitate(context, SOFTMAX)).policy;
const first = await functionEs.step(warmStart, null, context);

test('the first step goes on from the warm start, and moves only the last layer of a large network', () => {
  const { sizes, weights } = first.policy.network;
  const lastLayer = -(sizes.at(-2)! + 1);
  expect(weights.slice(0, lastLayer)).toEqual(warmStart.network.weights.slice(0, lastLayer));
  expect(weights.slice(lastLayer)).not.toEqual(warmStart.network.weights.slice(lastLayer));
});

test('the weights that release 0.1.0 kept as the state of a run change nothing', async () => {
  const stored = warmStart.network.weights.map((weight) => weight + 1);
  const { policy, state } = await functionEs.step(warmStart, stored as never, context);
  expect([policy.network, state]).toEqual([first.policy.network, null]);
});
