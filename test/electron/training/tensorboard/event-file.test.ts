import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { rewriteTensorBoard, writeTensorBoardStep } from '../../../../electron/training/tensorboard/event-file';
import type { MetricName, StepMetrics } from '../../../../shared/metrics';
import { madeUpMetrics, recordedRun } from '../../../support/recorded-run';
import { tempFolder } from '../../../support/temp';
import { findTensorBoard } from '../../../support/tools';

const tensorboard = await findTensorBoard();
const ADDRESS = /http:\/\/127\.0\.0\.1:\d+\//;
const PATIENCE = { timeout: 30_000, interval: 200 };

/** Gives the function that asks a real TensorBoard for a tag's steps and values. */
async function serve(folder: string) {
  const server = execa(
    tensorboard!,
    ['--logdir', folder, '--host', '127.0.0.1', '--port', '0', '--reload_interval', '1'],
    { reject: false },
  );
  onTestFinished(async () => {
    server.kill();
    await server;
  });
  let said = '';
  server.stderr.on('data', (chunk) => (said += chunk));
  await expect.poll(() => said, PATIENCE).toMatch(ADDRESS);
  return async (tag: string) => {
    const response = await fetch(
      `${ADDRESS.exec(said)![0]}data/plugin/scalars/scalars?${new URLSearchParams({ run: 'run', tag })}`,
    );
    return response.ok ? ((await response.json()) as number[][]).map(([, step, value]) => [step, value]) : [];
  };
}

function points(metrics: StepMetrics[], name: MetricName, change = (value: number) => value) {
  return metrics.filter((line) => name in line).map((line) => [line.step, Math.fround(change(line[name]!))]);
}

test.skipIf(!tensorboard)(
  'a running TensorBoard shows a run, and follows it through a resume that repeats steps',
  async () => {
    const folder = tempFolder();
    const first = madeUpMetrics(6);
    const run = await recordedRun(path.join(folder, 'run'), first);
    for (const line of first) await writeTensorBoardStep(run, line);

    const scalars = await serve(folder);
    await expect.poll(() => scalars('reward/average_reward_train'), PATIENCE).toEqual(points(first, 'reward_mean'));
    expect(await scalars('reward/win_probability_train')).toEqual(points(first, 'win_rate'));
    expect(await scalars('reward/regression_max_train')).toEqual(
      points(first, 'reward_min', (worst) => Math.min(0, worst)),
    );
    expect(await scalars('whittle/validation_linked')).toEqual(points(first, 'validation_linked'));

    const resumed = [...first.slice(0, 4), ...madeUpMetrics(8, 1).slice(4)];
    await rewriteTensorBoard(run, resumed.slice(0, 4));
    for (const line of resumed.slice(4)) await writeTensorBoardStep(run, line);
    await expect.poll(() => scalars('whittle/approx_entropy'), PATIENCE).toEqual(points(resumed, 'approx_entropy'));
  },
);
