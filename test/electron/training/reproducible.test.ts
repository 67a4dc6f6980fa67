import { expect, test } from 'vitest';
import { Random } from '../../../shared/random';
import { killAndCompare } from '../../soak/kill-and-compare';
import { tinyCorpus } from '../../support/tiny-corpus';
import { LEARNERS, tinyConfig, Trial } from '../../support/trials';

const corpus = await tinyCorpus();

test.each(LEARNERS)(
  '%s: kills, the number of jobs and the cache change neither weights nor history',
  async (learner) => {
    expect(await killAndCompare(tinyConfig(corpus, { learner }), 2, new Random(0, learner))).toBeGreaterThan(1);
  },
);

test('a warm cache gives the same run with no compile, and another seed gives another', async () => {
  const config = tinyConfig(corpus, { learner: 'es', sampler: 'whole', steps: 1 });
  const [cold, warm, other] = [7, 7, 8].map((seed) => new Trial({ ...config, seed }));
  for (const trial of [cold, warm, other]) await trial.finish();
  expect(await warm.essence()).toEqual(await cold.essence());
  expect((await warm.run.status()).compiles).toBe(0);
  const asked = async ({ run }: Trial) => (await run.metrics()).map(({ rollouts }) => rollouts);
  expect(await asked(warm)).toEqual((await warm.run.metrics()).map(({ cache_hits }) => cache_hits));
  expect(await asked(cold)).toEqual(await asked(warm));
  expect((await other.essence()).policy).not.toEqual((await cold.essence()).policy);
});
