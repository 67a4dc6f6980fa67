import { expect, test } from 'vitest';
import { loadPolicy } from '../../../electron/policy/policy-file';
import { checkedConfig } from '../../../electron/training/folder/config-schema';
import { tinyCorpus } from '../../support/tiny-corpus';
import { tinyConfig, Trial } from '../../support/trials';

const corpus = await tinyCorpus();

test.each([
  ['trust-region', 'radius'],
  ['dqn', 'td_error'],
  ['weighted-imitation', 'entropy'],
])('%s trains on a real clang, and its weights move when it says so', async (learner, metric) => {
  const trial = new Trial(tinyConfig(corpus, { learner, steps: 2 }));
  await trial.finish();
  const [first, last] = await Promise.all([0, 2].map((step) => loadPolicy(trial.run.checkpoint(step))));
  const [, ...steps] = await trial.run.metrics();
  expect(String(last.network.weights) !== String(first.network.weights)).toBe(
    steps.some(({ accepted }) => accepted !== 0),
  );
  expect(steps[1][metric]).toBeGreaterThan(0);
});

test('settings that cannot work are refused', () => {
  const corpora = [{ path: corpus }];
  expect(() => checkedConfig({ corpora, learner: 'dqn', problem: 'priority' })).toThrow('dqn cannot learn priority');
  expect(() => checkedConfig({ corpora, learner: 'es', es: { traces: 'random' } })).toThrow('no trace to draw');
});
