import { appendFile, rm } from 'node:fs/promises';
import type { StepMetrics } from '../../../shared/metrics';
import type { ModuleRow, ModuleTable } from '../../../shared/run-records';
import { mean, quantile } from '../../../shared/statistics';
import { writeWhole } from '../../files';
import type { RunFolder } from '../run-folder';
import { rewriteTensorBoard, writeTensorBoardStep } from '../tensorboard/event-file';

export function rewardMetrics(rows: readonly ModuleRow[]): Pick<StepMetrics, 'reward_mean'> & Partial<StepMetrics> {
  const rewards = rows.map(({ reward }) => reward);
  return {
    reward_mean: mean(rewards),
    reward_min: quantile(rewards, 0),
    reward_p10: quantile(rewards, 0.1),
    reward_p50: quantile(rewards, 0.5),
    reward_p90: quantile(rewards, 0.9),
    win_rate: mean(rewards.map((reward) => Number(reward > 0))),
  };
}

export async function recordStep(run: RunFolder, metrics: StepMetrics, rows: ModuleRow[]): Promise<void> {
  const table: ModuleTable = { version: 1, step: metrics.step, rows };
  await writeWhole(run.file('modules', `${metrics.step}.json`), JSON.stringify(table));
  await appendFile(run.file('metrics.jsonl'), asLines([metrics]), { flush: true });
  await writeTensorBoardStep(run, metrics);
}

/** Drops all that an unfinished step left behind, and returns the metrics that remain. */
export async function rewindTo(run: RunFolder, step: number): Promise<StepMetrics[]> {
  const metrics = (await run.metrics()).filter((line) => line.step <= step);
  await writeWhole(run.file('metrics.jsonl'), asLines(metrics));
  await writeWhole(run.file('failures.jsonl'), asLines((await run.failures()).filter((failure) => failure.step <= step)));
  await rewriteTensorBoard(run, metrics);
  const later = (steps: number[]): number[] => steps.filter((saved) => saved > step);
  for (const saved of later(await run.checkpointSteps())) await rm(run.checkpoint(saved), { recursive: true });
  for (const saved of later(await run.moduleTableSteps())) await rm(run.file('modules', `${saved}.json`));
  return metrics;
}

function asLines(records: readonly unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}
