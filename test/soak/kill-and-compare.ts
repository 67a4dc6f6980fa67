import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Random } from '../../shared/random';
import type { RunConfigInput } from '../../shared/run-config';
import { nextStep, Trial } from '../support/trials';

const STARTUP_MS = 1000;
const STEPS_MS = 250;

/**
 * Kills a run again and again, at random moments and with a random number of jobs, then finishes it. Throws unless it
 * equals a run that had one job, no cache and no interruption. Gives the number of steps.
 */
export async function killAndCompare(config: RunConfigInput, kills: number, random: Random): Promise<number> {
  const killed = new Trial({ ...config, steps: 1_000_000 });
  let step = -1;
  for (let kill = 0; kill < kills; kill++) {
    const training = killed.train('--jobs', String(1 + random.below(3)));
    // The first kills and a third of the rest fall in the start-up, the warm start or the recovery from the last kill.
    const isEarly = kill < kills - 1 && (kill < kills / 4 || random.uniform() < 1 / 3);
    if (!isEarly) await nextStep(training);
    await sleep(random.uniform() * (isEarly ? STARTUP_MS : STEPS_MS));
    training.kill('SIGKILL');
    const { signal, stderr } = await training;
    assert.equal(signal, 'SIGKILL', `The run ended by itself:\n${stderr}`);
    if (!existsSync(killed.run.file('config.json'))) continue;
    const status = await killed.run.status();
    assert.match(status.state, /^(interrupted|queued)$/);
    assert.ok(status.step >= step, `The run fell back from step ${step} to ${status.step}.`);
    step = status.step;
  }
  const steps = Math.max(3, (await killed.run.metrics()).length + 1);
  await killed.finish('--steps', String(steps));
  assert.deepEqual(await killed.leftovers(), []);

  const calm = new Trial({ ...config, steps, jobs: 1, cache: false });
  await calm.finish();
  const expected = await calm.essence();
  assert.deepEqual(await killed.essence(), expected);
  const hasLearned = new Set(expected.checkpoints).size > 1 || (await calm.run.metrics()).some(({ labels }) => labels);
  assert.ok(hasLearned, 'Nothing was learned, so the comparison shows nothing.');
  return steps;
}
