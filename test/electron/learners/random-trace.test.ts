import { expect, test } from 'vitest';
import { es } from '../../../electron/learners/es';
import { dot, lengthOf } from '../../../electron/learners/fitting/vectors';
import { withWeights } from '../../../electron/policy/policy';
import { mean } from '../../../shared/statistics';
import { madeUp } from './made-up';

test.each(['antithetic', 'forward'])(
  'with a random trace for each pair, %s ES climbs the mean of the traces',
  async (estimator) => {
    const start = withWeights(madeUp('inlining', 0).policy, Float32Array.of(1, 1, 1));
    // Each trace rewards one weight. Their offsets would swamp a pair whose halves had different traces.
    const slopes = [3, -1, 2];
    const { policy } = await es.step(start, es.initialState(start), {
      config: { rewardCommand: { traces: slopes } },
      settings: es.settings.parse({
        estimator,
        traces: 'random',
        directions: 2000,
        normalizeRewards: false,
        learningRate: 1,
      }),
      modules: [],
      objective: { groups: () => [[]] },
      seed: (...key) => key.join(),
      async runEpisode(_group, actorOf, _request, onlyTrace) {
        const { weights } = actorOf().policy.network;
        const all = slopes.map((slope, trace) => ({ reward: 1000 * trace + slope * weights[trace] }));
        const costs = onlyTrace === undefined ? all : [all[onlyTrace]];
        return { outcomes: [], costs, rewards: new Map([['', mean(costs.map(({ reward }) => reward))]]) };
      },
    });
    const move = policy.network.weights.map((weight) => weight - 1);
    expect(dot(move, slopes) / lengthOf(move) / lengthOf(slopes)).toBeGreaterThan(0.99);
    expect(lengthOf(move) / (lengthOf(slopes) / 3)).toBeCloseTo(1, 0);
  },
);
