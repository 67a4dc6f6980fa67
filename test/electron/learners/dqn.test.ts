import { expect, test } from 'vitest';
import { dqn } from '../../../electron/learners/dqn';
import { transitionsOf, updateQ } from '../../../electron/learners/fitting/q-update';
import { distributionOf } from '../../../electron/policy/distributions';
import { withWeights } from '../../../electron/policy/policy';
import { Scorer } from '../../../electron/policy/scorer';
import { madeUp } from './made-up';

test('epsilon spreads over the legal answers only', () => {
  const odds = (logits: number[], answers: number[]) => {
    const { logProbability } = distributionOf(madeUp('inlining', 0).policy, { kind: 'epsilon', rate: 0.3 });
    return answers.map((answer) => Number(Math.exp(logProbability(logits, answer)).toFixed(9)));
  };
  expect(odds([2], [0, 1])).toEqual([0.15, 0.85]);
  expect(odds([0], [0, 1])).toEqual([0.85, 0.15]);
  expect(odds([1, -Infinity, 5, 0], [0, 1, 2, 3])).toEqual([0.1, 0, 0.8, 0.1]);
});

test('a target looks ahead within its own episode, and ends at the discounted reward', () => {
  const replay = [
    { actions: [1, 0, 1], reward: 0.04 },
    { actions: [0], reward: -0.01 },
  ];
  expect(transitionsOf(replay, dqn.settings.parse({ lookahead: 2, discount: 0.5 }))).toMatchObject([
    { action: 1, reward: 0, discount: 0.25, next: 2 },
    { action: 0, reward: 2, discount: 0 },
    { action: 1, reward: 4, discount: 0 },
    { action: 0, reward: -1, discount: 0 },
  ]);
});

function fitted(problem: 'inlining' | 'eviction', episodes: [number[][], number[], number][]) {
  const { policy } = madeUp(problem, 0);
  const { weights, value } = updateQ({
    policy,
    value: policy.network.weights,
    moments: dqn.initialState(policy).moments,
    replay: episodes.map(([states, actions, reward]) => ({
      observations: Float32Array.from(states.flat()),
      actions: Float32Array.from(actions),
      reward,
    })),
    settings: dqn.settings.parse({ lookahead: 1, discount: 0.9, rewardScale: 1, updates: 500, learningRate: 0.01 }),
    seed: 'q',
  });
  const outputs = (of: Float32Array) => (state: number[]) => [
    ...new Scorer(withWeights(policy, of)).logits(Float32Array.from(state)),
  ];
  return { logits: outputs(weights), values: outputs(value) };
}

test("it solves Bellman's equation for two decisions in a row, whatever was answered", () => {
  // A yes at the start is the worse on average, and the better if a yes follows.
  const [start, afterNo, afterYes] = [
    [1, 0, -2],
    [1, -2, 2],
    [1, 2, 2],
  ];
  const { logits, values } = fitted('inlining', [
    [[start, afterNo], [0, 0], 1],
    [[start, afterNo], [0, 1], 0.5],
    [[start, afterYes], [1, 0], -1],
    [[start, afterYes], [1, 1], 2],
  ]);
  const states = [start, afterNo, afterYes];
  [0.9 * (2 - 1), -0.5, 3].forEach((advantage, i) => expect(logits(states[i])[0]).toBeCloseTo(advantage, 1));
  [0.9 * 2, 1, 2].forEach((value, i) => expect(values(states[i])[0]).toBeCloseTo(value, 1));
});

test("the logits of a choice differ as its candidates' rewards do", () => {
  const state = [
    [1, 1, 0, 1, 0],
    [-2, 0, 0, 2, 0],
    [1, -2, 0, 1, 0],
  ].flat();
  const logits = fitted('eviction', [
    [[state], [0], 1],
    [[state], [1], -1],
    [[state], [3], 0.5],
  ]).logits(state);
  expect(logits[0] - logits[1]).toBeCloseTo(2, 1);
  expect(logits[0] - logits[3]).toBeCloseTo(0.5, 1);
});
