import { monitorEventLoopDelay } from 'node:perf_hooks';
import { readColumns } from '../../electron/library/metric-columns';
import { findRuns } from '../../electron/library/registry';
import { homePath } from '../../electron/paths';
import { RunFolder } from '../../electron/training/folder/run-folder';
import { madeUpMetrics, recordedRun } from '../support/recorded-run';
import { tempFolder } from '../support/temp';
import type { Table } from './table';

const RUNS = 10;
const STEPS = 100_000;
const DRAWN = ['step', 'reward_mean', 'validation_linked', 'validation_total', 'entropy', 'approx_entropy'] as const;

async function measure(reading: string, work: () => Promise<unknown>) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await new Promise((resolve) => setTimeout(resolve, 20));
  const start = performance.now();
  await work();
  const elapsed = performance.now() - start;
  await new Promise((resolve) => setTimeout(resolve, 20));
  delay.disable();
  return { reading, 'time (ms)': Math.round(elapsed), 'longest stall (ms)': Math.round(delay.max / 1e6) };
}

export default async function runLibrary(): Promise<Table> {
  process.env.WHITTLE_HOME = tempFolder();
  for (let seed = 0; seed < RUNS; seed++)
    await recordedRun(homePath('runs', `run-${seed}`), madeUpMetrics(STEPS, seed));
  const places = await findRuns(() => undefined);
  const columns = () => Promise.all(places.map((place) => readColumns(place, DRAWN)));
  return {
    title: `Reading ${DRAWN.length} metrics of ${RUNS} runs of ${STEPS} steps`,
    rows: [
      await measure('first sight, building the column cache', columns),
      await measure('from the column cache', columns),
      await measure('each file parsed whole, for comparison', async () => {
        for (const { root } of places) await new RunFolder(root).metrics();
      }),
    ],
  };
}
