import { appendFile, rm } from 'node:fs/promises';
import { programMetrics, type StepMetrics } from '../../../shared/metrics';
import type { ProgramReport } from '../../../shared/program-sizes';
import type { ModuleTable } from '../../../shared/run-records';
import { ifPresent, writeWhole } from '../../files';
import type { SplitRecord } from '../step-metrics';
import { rewriteTensorBoard, writeTensorBoardStep } from '../tensorboard/event-file';
import type { RunFolder } from './run-folder';

export async function recordStep(
  run: RunFolder,
  metrics: StepMetrics,
  table: Omit<ModuleTable, 'version' | 'step'>,
): Promise<void> {
  await writeTable(run, { version: 1, step: metrics.step, ...table });
  await recordMetrics(run, metrics);
}

export async function recordMetrics(run: RunFolder, metrics: StepMetrics): Promise<void> {
  await appendFile(run.file('metrics.jsonl'), asLines([metrics]), { flush: true });
  await writeTensorBoardStep(run, metrics);
}

/** Adds to the last step what was measured after it had ended, and gives the step's metrics. */
export async function amendStep(
  run: RunFolder,
  step: number,
  validation: SplitRecord | undefined,
  linked: ProgramReport | undefined,
): Promise<StepMetrics | undefined> {
  const table = await ifPresent(run.moduleTable(step));
  const trained = table?.rows.filter(({ split }) => split === 'train') ?? [];
  await writeTable(run, {
    version: 1,
    step,
    rows: [...trained, ...(validation?.rows ?? [])],
    totals: { ...table?.totals, validation: validation?.totals },
    ...linked,
  });
  const metrics = { ...validation?.metrics, ...programMetrics(linked) };
  const history = (await run.metrics()).map((line) => (line.step === step ? { ...line, ...metrics } : line));
  await writeWhole(run.file('metrics.jsonl'), asLines(history));
  await rewriteTensorBoard(run, history);
  return history.find((line) => line.step === step);
}

/** Drops all that an unfinished step left behind but its checkpoint, and returns the metrics that remain. */
export async function rewindTo(run: RunFolder, step: number): Promise<StepMetrics[]> {
  const metrics = (await run.metrics()).filter((line) => line.step <= step);
  await writeWhole(run.file('metrics.jsonl'), asLines(metrics));
  await writeWhole(
    run.file('failures.jsonl'),
    asLines((await run.failures()).filter((failure) => failure.step <= step)),
  );
  await rewriteTensorBoard(run, metrics);
  for (const saved of await run.moduleTableSteps()) if (saved > step) await rm(run.file('modules', `${saved}.json`));
  return metrics;
}

function writeTable(run: RunFolder, table: ModuleTable): Promise<void> {
  return writeWhole(run.file('modules', `${table.step}.json`), JSON.stringify(table));
}

function asLines(records: readonly unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}
