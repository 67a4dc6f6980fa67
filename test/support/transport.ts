import { appendFile } from 'node:fs/promises';
import path from 'node:path';
import { runConfigSchema } from '../../electron/training/folder/config-schema';
import { RunFolder } from '../../electron/training/folder/run-folder';
import { tempFolder } from './temp';

export const rewardAt = (step: number) => Math.sin(step) / 10;

/** A run folder whose only use is to be large: a payload for the transports. */
export async function runWithSteps(steps: number): Promise<string> {
  const run = await RunFolder.create(
    path.join(tempFolder(), 'long'),
    runConfigSchema.parse({ corpora: [{ path: tempFolder() }] }),
  );
  await run.writeStatus({ ...(await run.status()), state: 'paused', step: steps - 1 });
  const line = (step: number) => ({
    step,
    seconds: step,
    compiles: step,
    reward_mean: rewardAt(step),
    entropy: 0.5,
    approx_entropy: 0.5,
  });
  await appendFile(
    run.file('metrics.jsonl'),
    Array.from({ length: steps }, (_, step) => `${JSON.stringify(line(step))}\n`).join(''),
  );
  return run.root;
}
