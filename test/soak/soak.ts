// `npm run soak -- [--kills N] [--seed N]`: random kills, shared among the learners.
import { parseArgs } from 'node:util';
import { Random } from '../../shared/random';
import { tempFolder } from '../support/temp';
import { tinyCorpus } from '../support/tiny-corpus';
import { LEARNERS, tinyConfig } from '../support/trials';
import { killAndCompare } from './kill-and-compare';

const { values } = parseArgs({
  options: { kills: { type: 'string', default: '100' }, seed: { type: 'string', default: '0' } },
});
const [kills, seed] = [Number(values.kills), Number(values.seed)];
process.env.WHITTLE_HOME = tempFolder();
const corpus = await tinyCorpus();

const learners = [...LEARNERS, 'trust-region', 'dqn', 'weighted-imitation'];
for (const [index, learner] of learners.entries()) {
  const share = Math.floor((kills + index) / learners.length);
  const steps = await killAndCompare(tinyConfig(corpus, { learner, seed }), share, new Random(seed, learner));
  console.log(
    `${learner}: ${share} kills in ${steps} steps. It equals the uninterrupted run, and left nothing behind.`,
  );
}
console.log(`${kills} kills in ${(performance.now() / 1000).toFixed(0)} s.`);
