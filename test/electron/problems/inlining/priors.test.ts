// What a policy knows before any label, and keeps to on code that it has not seen.
import { expect, test } from 'vitest';
import { columnOf } from '../../../../electron/compiler/tensor-spec';
import { imitate } from '../../../../electron/learners/imitation';
import { Scorer } from '../../../../electron/policy/scorer';
import { fitEvidence } from '../../../../electron/problems/inlining/flips/evidence';
import { flips } from '../../../../electron/problems/inlining/flips/flips';
import { observationAt } from '../../../../electron/rollouts/trajectory-recorder';
import { smallCorpus } from '../../../support/corpora';
import { rolloutsOf } from '../../../support/rollouts';
import { stepContext } from '../../../support/step-context';

const corpus = await smallCorpus();
const { modules, rollout } = await rolloutsOf(corpus);
const context = await stepContext(corpus, 3, { credit: { updates: 300, caution: 0, anchor: 0 } });
const { policy: warmStart } = await imitate(context, flips.exploration);

test("three small modules teach the warm start 99% of the heuristic's answers on others", async () => {
  const scorer = new Scorer(warmStart);
  const agreed = [];
  for (const module of modules.slice(3)) {
    const { trajectory } = await rollout(module, { kind: 'heuristic' }, { trace: true });
    agreed.push(
      ...Array.from(
        trajectory.actions,
        (action, index) => Number(scorer.logits(observationAt(trajectory, index))[0] > 0) === action,
      ),
    );
  }
  expect(agreed.length).toBeGreaterThan(100);
  expect(agreed.filter(Boolean).length / agreed.length).toBeGreaterThan(0.99);
});

test('a measured loss counts against inlining, unless the call is the only one of a static function', async () => {
  const kept = (await context.rollout(context.modules[0], { kind: 'greedy', policy: warmStart }, { trace: true }))!;
  const [usual, sole] = [0, 1].map((bonus) => {
    const call = observationAt(kept.rollout.trajectory, 0).slice();
    call[columnOf(warmStart.features, 'cost_estimate')] = -5;
    call[columnOf(warmStart.features, 'last_call_to_static_bonus')] = bonus;
    return call;
  });
  const each = (value: number) => Float32Array.of(value, value);
  const labels = {
    observations: Float32Array.of(...usual, ...sole),
    savings: each(-500),
    steps: each(1),
    corpora: each(0),
    positions: each(0),
  };

  const scorer = new Scorer(
    await fitEvidence(warmStart, { labels, prices: {}, kept: [kept], origin: warmStart }, context),
  );
  expect(scorer.logits(usual)[0]).toBeLessThan(0);
  expect(scorer.logits(sole)[0]).toBeGreaterThan(0);
});
