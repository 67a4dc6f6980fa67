import { existsSync } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import type { MetricName, StepMetrics } from '../../../shared/metrics';
import { writeWhole } from '../../files';
import type { RunFolder } from '../run-folder';
import { scalarsRecord, versionRecord } from './records';
import { tagsOf } from './tags';

/** TensorBoard reads any file with "tfevents" in its name. */
const FILE_NAME = 'events.out.tfevents.whittle';

export async function writeTensorBoardStep(run: RunFolder, metrics: StepMetrics): Promise<void> {
  if (!existsSync(run.file(FILE_NAME))) await rewriteTensorBoard(run, []);
  await appendFile(run.file(FILE_NAME), stepRecord(metrics, Date.now() / 1000));
}

/** Makes the events match the history, as a resumed run must: it may have logged a step that it will now repeat. */
export async function rewriteTensorBoard(run: RunFolder, history: readonly StepMetrics[]): Promise<void> {
  const start = Date.now() / 1000 - (history.at(-1)?.seconds ?? 0);
  const steps = history.map((metrics) => stepRecord(metrics, start + metrics.seconds));
  await writeWhole(run.file(FILE_NAME), Buffer.concat([versionRecord(start), ...steps]));
}

function stepRecord(metrics: StepMetrics, wallTime: number): Uint8Array {
  const scalars = Object.entries(metrics)
    .filter(([, value]) => Number.isFinite(value))
    .flatMap(([name, value]) => tagsOf(name as MetricName, value));
  return scalarsRecord(wallTime, metrics.step, scalars);
}
