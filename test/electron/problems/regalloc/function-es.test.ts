import { expect, test } from 'vitest';
import { functionSearch } from '../../../../electron/problems/regalloc/function-es';
import { imitate } from '../../../../electron/learners/imitation';
import { withWeights } from '../../../../electron/policy/policy';
import { builtInPolicy } from '../../../../electron/policy/policy-file';
import { eviction } from '../../../../electron/problems/regalloc/eviction';
import { stepContext } from '../../../support/step-context';
import { crowdedCorpus } from '../../../support/tiny-corpus';

const context = await stepContext(await crowdedCorpus(), 1, { problem: 'eviction', credit: { probes: 1 } });

const lead = builtInPolicy(eviction.lead!);
const warmStart = (await imitate(context)).policy;
const hottestFirst = withWeights(warmStart, warmStart.network.weights.map((weight) => -weight));

test('the first step goes on from the lead only if compiles show it to be better', async () => {
  expect((await functionSearch.step(hottestFirst, null, context)).state).toEqual(lead.network.weights);
  expect((await functionSearch.step(lead, null, context)).state).toBeNull();
});

test.each([{ initialPolicy: 'mine' }, { hiddenUnits: [] }])("a network of the user's own is never swapped for the lead: %j", async (own) => {
  expect((await functionSearch.step(hottestFirst, null, { ...context, config: { ...context.config, ...own } })).state).toBeNull();
});

test("a step moves only the lead's last layer", async () => {
  const { sizes, weights } = (await functionSearch.step(lead, null, { ...context, step: 2 })).policy.network;
  const lastLayer = -(sizes.at(-2)! + 1);
  expect(weights.slice(0, lastLayer)).toEqual(lead.network.weights.slice(0, lastLayer));
  expect(weights.slice(lastLayer)).not.toEqual(lead.network.weights.slice(lastLayer));
});

test('later steps are pulled back to the lead', async () => {
  const home = lead.network.weights.map((weight) => weight + 1);
  const [free, held] = [await functionSearch.step(lead, null, { ...context, step: 2 }), await functionSearch.step(lead, home, { ...context, step: 2 })];
  held.policy.network.weights.forEach((weight, i) => expect(weight - free.policy.network.weights[i]).toBeCloseTo(0.4, 4));
});
