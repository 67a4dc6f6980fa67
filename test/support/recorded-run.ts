import { writeFile } from 'node:fs/promises';
import { runConfigSchema } from '../../electron/training/folder/config-schema';
import { RunFolder } from '../../electron/training/folder/run-folder';
import type { StepMetrics } from '../../shared/metrics';
import { Random } from '../../shared/random';
import { type RunConfigInput } from '../../shared/run-config';

/** Made-up metrics with a real line's length, for tests of reading. Every fourth step is validated. */
export function madeUpMetrics(steps: number, seed = 0): StepMetrics[] {
  const random = new Random(seed);
  return Array.from({ length: steps }, (_, step) => {
    const noise = () => random.normal() / 100;
    return {
      step,
      seconds: step + random.uniform(),
      compiles: 40 * step,
      cache_hits: step,
      compiles_per_second: 9 + noise(),
      failures: 0,
      reward_mean: noise(),
      reward_p10: noise(),
      reward_p50: noise(),
      reward_p90: noise(),
      reward_min: noise(),
      win_rate: random.uniform(),
      train_total: noise(),
      train_linked: noise(),
      entropy: random.uniform(),
      approx_entropy: random.uniform(),
      importance_ratio: 1 + noise(),
      memory_mb: 200 + noise(),
      ...(step % 4 === 0 && { validation_linked: noise(), validation_total: noise() }),
    };
  });
}

export function metricsText(metrics: StepMetrics[]): string {
  return metrics.map((line) => `${JSON.stringify(line)}\n`).join('');
}

/** The folder of a paused run that has logged these metrics. Nothing was trained, so it has no checkpoints. */
export async function recordedRun(root: string, metrics: StepMetrics[], config: Partial<RunConfigInput> = {}) {
  const run = await RunFolder.create(
    root,
    runConfigSchema.parse({ corpora: [{ path: '/corpora/example' }], ...config }),
  );
  await writeFile(run.file('metrics.jsonl'), metricsText(metrics));
  await run.writeStatus({
    ...(await run.status()),
    state: 'paused',
    activity: 'Paused',
    step: metrics.length - 1,
    bestStep: 4,
  });
  return run;
}
