import { appendFile, readdir, rm } from 'node:fs/promises';
import type { MetricName, StepMetrics } from '../../../shared/metrics';
import { writeWhole } from '../../files';
import type { RunFolder } from '../folder/run-folder';
import { openingRecords, scalarsRecord } from './records';
import { tagsOf } from './tags';

export async function writeTensorBoardStep(run: RunFolder, metrics: StepMetrics): Promise<void> {
  const file = (await eventFiles(run)).at(-1);
  if (file) await appendFile(file, stepRecord(metrics, Date.now() / 1000));
  else await rewriteTensorBoard(run, [metrics]);
}

/** Makes the events match the history, as a resumed run must: it may have logged a step that it will now repeat. */
export async function rewriteTensorBoard(run: RunFolder, history: readonly StepMetrics[]): Promise<void> {
  const start = Date.now() / 1000 - (history.at(-1)?.seconds ?? 0);
  const steps = history.map((metrics) => stepRecord(metrics, start + metrics.seconds));
  // A TensorBoard that is already running never reads a file twice, but it moves on to one with a later name.
  const file = run.file(`events.out.tfevents.${Date.now()}.whittle`);
  await writeWhole(file, Buffer.concat([...openingRecords(start), ...steps]));
  for (const old of await eventFiles(run)) {
    if (old !== file) await rm(old);
  }
}

async function eventFiles(run: RunFolder): Promise<string[]> {
  return (await readdir(run.root))
    .filter((name) => name.startsWith('events.out.tfevents.'))
    .sort()
    .map((name) => run.file(name));
}

function stepRecord(metrics: StepMetrics, wallTime: number): Uint8Array {
  const scalars = Object.entries(metrics)
    .filter(([, value]) => Number.isFinite(value))
    .flatMap(([name, value]) => tagsOf(name as MetricName, value));
  return scalarsRecord(wallTime, metrics.step, scalars);
}
