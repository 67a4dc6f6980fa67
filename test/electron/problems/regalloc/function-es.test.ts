import { expect, test } from 'vitest';
import { imitate } from '../../../../electron/learners/imitation';
import { withWeights } from '../../../../electron/policy/policy';
import { builtInPolicy } from '../../../../electron/policy/policy-file';
import { flips } from '../../../../electron/problems/inlining/flips/flips';
import { functionEs } from '../../../../electron/problems/regalloc/function-es';
import pretrainedJson from '../../../../electron/problems/regalloc/pretrained-eviction.json';
import { stepContext } from '../../../support/step-context';
import { crowdedCorpus } from '../../../support/tiny-corpus';

const context = await stepContext(await crowdedCorpus(), 1, { problem: 'eviction', credit: { probes: 1 } });

const pretrained = builtInPolicy(pretrainedJson);
const warmStart = (await imitate(context, flips.exploration)).policy;
const hottestFirst = withWeights(
  warmStart,
  warmStart.network.weights.map((weight) => -weight),
);

test('the first step goes on from the pretrained only if compiles show it to be better', async () => {
  expect((await functionEs.step(hottestFirst, null, context)).state).toEqual(pretrained.network.weights);
  expect((await functionEs.step(pretrained, null, context)).state).toBeNull();
});

test.each([{ initialPolicy: 'mine' }, { hiddenUnits: [] }])(
  "a network of the user's own is never swapped for the pretrained: %j",
  async (own) => {
    expect(
      (await functionEs.step(hottestFirst, null, { ...context, config: { ...context.config, ...own } })).state,
    ).toBeNull();
  },
);

test("a step moves only the pretrained's last layer", async () => {
  const { sizes, weights } = (await functionEs.step(pretrained, null, { ...context, step: 2 })).policy.network;
  const lastLayer = -(sizes.at(-2)! + 1);
  expect(weights.slice(0, lastLayer)).toEqual(pretrained.network.weights.slice(0, lastLayer));
  expect(weights.slice(lastLayer)).not.toEqual(pretrained.network.weights.slice(lastLayer));
});

test('later steps are pulled back to the pretrained', async () => {
  const home = pretrained.network.weights.map((weight) => weight + 1);
  const [free, held] = [
    await functionEs.step(pretrained, null, { ...context, step: 2 }),
    await functionEs.step(pretrained, home, { ...context, step: 2 }),
  ];
  held.policy.network.weights.forEach((weight, i) =>
    expect(weight - free.policy.network.weights[i]).toBeCloseTo(0.4, 4),
  );
});
