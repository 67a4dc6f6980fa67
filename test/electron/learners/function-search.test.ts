import { expect, test } from 'vitest';
import { functionSearch } from '../../../electron/learners/function-search';
import { fittingTasks } from '../../../electron/learners/fitting/tasks';
import { imitate } from '../../../electron/learners/imitation';
import type { StepContext } from '../../../electron/learners/learner';
import { Objective } from '../../../electron/learners/objective';
import { withWeights } from '../../../electron/policy/policy';
import { eviction } from '../../../electron/problems/eviction';
import { runConfigSchema } from '../../../shared/run-config';
import { rolloutsOf } from '../../support/rollouts';
import { tempFolder } from '../../support/temp';
import { crowdedCorpus } from '../../support/tiny-corpus';

const corpus = await crowdedCorpus();
const { modules: [first], rollout } = await rolloutsOf(corpus, 'eviction');
const modules = [{ ...first, corpus: 0, position: 0, id: '0', baseline: await rollout(first, { kind: 'plain' }) }];
const cacheFolder = tempFolder();
const config = runConfigSchema.parse({ corpora: [{ path: corpus }], problem: 'eviction', credit: { probes: 1 } });
const context = {
  config, modules, step: 1, objective: new Objective(config, modules),
  seed: (...key) => key.join(),
  rollout: async (module, actor, request) => ({ module, rollout: await rollout(module, actor, { ...request, cacheFolder }) }),
  compute: async (name, input) => fittingTasks[name](input as never),
} as StepContext;

const lead = (await imitate(context, eviction.lead)).policy;
const hottestFirst = withWeights(lead, lead.network.weights.map((weight) => -weight));

test('the first step goes on from the lead only if compiles show it to be better', async () => {
  expect((await functionSearch.step(hottestFirst, null, context)).state).toEqual(lead.network.weights);
  expect((await functionSearch.step(lead, null, context)).state).toBeNull();
});

test("a policy of the user's own is never swapped for the lead", async () => {
  const resumed = { ...context, config: { ...config, initialPolicy: 'mine' } };
  expect((await functionSearch.step(hottestFirst, null, resumed)).state).toBeNull();
});

test('later steps are pulled back to the lead', async () => {
  const home = lead.network.weights.map((weight) => weight + 1);
  const [free, held] = [await functionSearch.step(lead, null, { ...context, step: 2 }), await functionSearch.step(lead, home, { ...context, step: 2 })];
  held.policy.network.weights.forEach((weight, i) => expect(weight - free.policy.network.weights[i]).toBeCloseTo(0.4, 4));
});
