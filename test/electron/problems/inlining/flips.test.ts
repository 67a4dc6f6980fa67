import { expect, test } from 'vitest';
import { imitate } from '../../../../electron/learners/imitation';
import { withWeights } from '../../../../electron/policy/policy';
import { loadPolicy } from '../../../../electron/policy/policy-file';
import { labelFlips } from '../../../../electron/problems/inlining/flips/flip-labels';
import { flips, withFit } from '../../../../electron/problems/inlining/flips/flips';
import {
  type Labels,
  MAX_LABELS,
  noLabels,
  withProbes,
} from '../../../../electron/problems/inlining/flips/label-store';
import { siteAt } from '../../../../electron/rollouts/call-sites';
import { SMALL_MODULES, smallCorpus } from '../../../support/corpora';
import { rolloutsOf } from '../../../support/rollouts';
import { stepContext } from '../../../support/step-context';
import { tinyCorpus } from '../../../support/tiny-corpus';
import { tinyConfig, Trial } from '../../../support/trials';
import { constantPolicy } from '../../policy/constant-policy';

const never = constantPolicy(false);

test("the labels of a probe add up to the change in its functions' bytes", async () => {
  const {
    modules: [module],
    rollout,
  } = await rolloutsOf(await tinyCorpus());
  const reference = await rollout(module, { kind: 'greedy', policy: never }, { trace: true });
  const probe = await rollout(
    module,
    {
      kind: 'greedy',
      policy: never,
      overrides: [
        [0, 1],
        [4, 1],
        [7, 1],
      ],
    },
    { trace: true },
  );
  const bytesOf = ({ object }: typeof probe) =>
    [...object.functions.values()].reduce((all, size) => all + size.bytes + size.unwindBytes, 0);

  const labels = labelFlips(reference, probe, () => 1);
  expect(labels.map(({ decision }) => decision).sort()).toEqual([0, 4, 7]);
  expect(labels.reduce((all, { saving }) => all + saving, 0)).toBeCloseTo(bytesOf(reference) - bytesOf(probe), 6);
});

test('the calls of one callee are flipped together', async () => {
  const {
    modules: [module],
    rollout,
  } = await rolloutsOf(await tinyCorpus());
  const answers = new Set<string>();
  for (const seed of 'abcdefgh') {
    const unsure = { ...never, network: { sizes: [1, 1], weights: Float32Array.of(0, 0) } };
    const { trajectory } = await rollout(
      module,
      { kind: 'sampled', policy: unsure, exploration: { kind: 'flips', rate: 0.4 }, seed },
      { trace: true },
    );
    const cost = trajectory.features.findIndex(({ name }) => name === 'call_penalty');
    const callsOf = [...trajectory.actions.keys()].filter(
      (index) =>
        siteAt(trajectory.sites!, index).callee === 'help1' &&
        trajectory.observations[index * trajectory.features.length + cost] > 0,
    );
    answers.add(callsOf.map((index) => trajectory.actions[index]).join(''));
  }
  expect([...answers].map((answer) => answer.replace(/^(.)\1+$/, 'all $1')).sort()).toEqual(['all 0', 'all 1']);
});

test('a sure no is flipped far more often than a sure yes', async () => {
  const {
    modules: [module],
    rollout,
  } = await rolloutsOf(await tinyCorpus());
  const shareFlipped = async (inline: boolean) => {
    const policy = { ...never, network: { sizes: [1, 1], weights: Float32Array.of(0, inline ? 20 : -20) } };
    const probes = await Promise.all(
      [...'abcdefgh'].map((seed) =>
        rollout(module, { kind: 'sampled', policy, exploration: { kind: 'flips', rate: 0.4 }, seed }),
      ),
    );
    const answers = probes.flatMap(({ trajectory }) => [...trajectory.actions]);
    return answers.filter((answer) => answer !== Number(inline)).length / answers.length;
  };
  const [ofNo, ofYes] = [await shareFlipped(false), await shareFlipped(true)];
  expect(ofNo).toBeGreaterThan(0.1);
  expect(ofYes).toBeLessThan(ofNo / 4);
});

test('credit shrinks real code in three steps, and keeps only the updates that compiles bear out', async () => {
  const corpora = [{ path: await smallCorpus(), subset: SMALL_MODULES.slice(2, 9) }];
  const trial = new Trial({
    corpora,
    steps: 3,
    validationShare: 0,
    testShare: 0,
    credit: { updates: 400, firstModules: 7 },
  });
  await trial.finish();
  const metrics = await trial.run.metrics();

  expect(metrics[0].imitation_agreement).toBeGreaterThan(0.98);
  metrics.slice(1).forEach(({ accepted, train_linked }, before) => {
    if (accepted) expect(train_linked).toBeGreaterThan(metrics[before].train_linked!);
    else expect(train_linked).toBe(metrics[before].train_linked);
  });
  for (const { entropy, approx_entropy } of metrics) expect(Math.min(entropy, approx_entropy)).toBeGreaterThan(0);
  const result = (await trial.run.result())!;
  expect(result.splits.train!.linked.reward).toBeGreaterThan(0.01);
  expect(result.rows.every(({ best, policy }) => best <= policy)).toBe(true);
  expect((await loadPolicy(trial.run.checkpoint(result.step))).features.map(({ name }) => name)).not.toContain(
    'inlining_default',
  );
});

test.each([
  ['bucketed', [1, 3]],
  ['whole', [4, 4]],
] as const)('with the %s sampler, the first steps probe %j modules', async (sampler, counts) => {
  const settings = { sampler, steps: 2, validationShare: 0, credit: { updates: 20, firstModules: 1 } };
  const trial = new Trial(tinyConfig(await tinyCorpus(), settings));
  await trial.finish();
  const tables = await Promise.all([1, 2].map((step) => trial.run.moduleTable(step)));
  expect(tables.map(({ rows }) => rows.length)).toEqual(counts);
});

test('a step after a refused fit takes three times as many probes', async () => {
  const context = await stepContext(await tinyCorpus(), 1, { hiddenUnits: [8], credit: { updates: 1 } });
  const { policy } = await imitate(context, flips.exploration);
  const probesAfter = async (refused?: typeof policy) =>
    (await flips.step(policy, { ...flips.initialState(policy), refused }, context)).sampled.length;
  expect([await probesAfter(), await probesAfter(policy)]).toEqual([1, 3]);
});

test('a full store of labels drops its oldest, and keeps its columns in step', async () => {
  const {
    modules: [module],
    rollout,
  } = await stepContext(await tinyCorpus(), 1);
  const [reference, flipped] = await Promise.all(
    [
      [],
      [
        [0, 1],
        [4, 1],
      ],
    ].map((overrides) =>
      rollout(module, { kind: 'greedy', policy: never, overrides: overrides as [number, number][] }, { trace: true }),
    ),
  );
  const add = (labels: Labels) => withProbes(labels, [{ ...flipped!, reference: reference! }], () => 1, 7);
  const fresh = add(noLabels());
  const width = fresh.observations.length / 2;
  const ages = Float32Array.from({ length: MAX_LABELS }, (_, index) => index);
  const observations = Float32Array.from({ length: MAX_LABELS * width }, (_, index) => Math.floor(index / width));

  const full = add({ observations, savings: ages, steps: ages, corpora: ages, positions: ages });
  for (const [name, column] of Object.entries(full) as [keyof Labels, Float32Array][]) {
    expect([column.length, column[0]]).toEqual([MAX_LABELS * (name === 'observations' ? width : 1), 2]);
    expect(column.slice(-fresh[name].length)).toEqual(fresh[name]);
  }
});

test('late in a run the policy is the average of its fits, unless nothing is held out', () => {
  const fit = (weight) => withWeights(constantPolicy(true), Float32Array.of(weight));
  const after = (steps, config) =>
    steps.reduce((run, step) => withFit(run.policy, run.averaged, fit(step), { step, config }), { policy: fit(0) });
  const late = after([5, 6, 7, 11], { testShare: 0.2 });
  expect([late.policy, late.averaged.latest].map(({ network }) => network.weights[0])).toEqual([8, 11]);
  expect(after([5, 6, 7, 11], { testShare: 0 }).policy.network.weights[0]).toBe(11);
});
