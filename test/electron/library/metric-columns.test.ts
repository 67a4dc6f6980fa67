import { existsSync } from 'node:fs';
import { appendFile, rm, truncate, writeFile } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { readColumns, readLastValues } from '../../../electron/library/metric-columns';
import { placeOf } from '../../../electron/library/registry';
import { homePath } from '../../../electron/paths';
import type { MetricName, StepMetrics } from '../../../shared/metrics';
import { madeUpMetrics, metricsText, recordedRun } from '../../support/recorded-run';
import { tempFolder } from '../../support/temp';

const NAMES: MetricName[] = ['step', 'reward_mean', 'validation_linked', 'kl'];

function columnsOf(metrics: StepMetrics[]) {
  return Object.fromEntries(NAMES.map((name) => [name, Float64Array.from(metrics, (line) => line[name] ?? NaN)]));
}

async function runWith(metrics: StepMetrics[]) {
  const run = await recordedRun(tempFolder(), metrics);
  return { file: run.file('metrics.jsonl'), place: await placeOf(run.root) };
}

describe.each([
  ['a short run', 20, false],
  ['a run long enough to be cached', 1500, true],
])('%s', (_, steps, cached) => {
  const metrics = madeUpMetrics(2 * steps);

  test('gives its values exactly, with NaN where a step has none', async () => {
    const { place } = await runWith(metrics.slice(0, steps));
    for (let reading = 0; reading < 2; reading++) {
      expect(await readColumns(place, NAMES)).toMatchObject({ from: 0, columns: columnsOf(metrics.slice(0, steps)) });
    }
    expect(existsSync(homePath('columns', place.id))).toBe(cached);
    expect(await readLastValues(place)).toEqual({
      ...metrics[steps - 4],
      ...metrics[steps - 1],
      rollouts: 41 * (steps - 1),
    });
  });

  test('counts cache hits as rollouts where it logged no count of its own', async () => {
    const { place } = await runWith(metrics.slice(0, steps).with(2, { ...metrics[2], rollouts: 70 }));
    expect([...(await readColumns(place, ['rollouts'])).columns.rollouts!.subarray(0, 4)]).toEqual([0, 41, 70, 123]);
  });

  test('gives only the new rows, and waits for the end of a line', async () => {
    const { file, place } = await runWith(metrics.slice(0, steps));
    const first = await readColumns(place, NAMES);
    const added = metricsText(metrics.slice(steps));
    await appendFile(file, added.slice(0, -30));
    const second = await readColumns(place, NAMES, first.cursor);
    expect(second).toMatchObject({ from: steps, columns: columnsOf(metrics.slice(steps, -1)) });
    await appendFile(file, added.slice(-30));
    expect(await readColumns(place, NAMES, second.cursor)).toMatchObject({
      from: 2 * steps - 1,
      columns: columnsOf(metrics.slice(-1)),
    });
  });

  test('starts again when a resume has rewritten its end', async () => {
    const { file, place } = await runWith(metrics.slice(0, steps));
    const { cursor } = await readColumns(place, NAMES);
    for (const rewritten of [
      [...metrics.slice(0, steps - 1), ...madeUpMetrics(steps + 5, 1).slice(steps - 1)],
      metrics.slice(0, 3),
    ]) {
      await writeFile(file, metricsText(rewritten));
      expect(await readColumns(place, NAMES, cursor)).toMatchObject({ from: 0, columns: columnsOf(rewritten) });
    }
  });

  test('names a line that is not metrics', async () => {
    const { file, place } = await runWith(metrics.slice(0, steps));
    await appendFile(file, 'null\n');
    await expect(readColumns(place, NAMES)).rejects.toThrow(`Line ${steps + 1} of ${file}`);
  });
});

test('a damaged cache is rebuilt', async () => {
  const metrics = madeUpMetrics(1500);
  const { place } = await runWith(metrics);
  const cached = (name: string) => homePath('columns', place.id, name);
  await readColumns(place, NAMES);
  for (const harm of [
    () => truncate(cached('step.f64'), 80),
    () => rm(cached('reward_mean.f64')),
    () => writeFile(cached('index.json'), '{'),
  ]) {
    await harm();
    expect((await readColumns(place, NAMES)).columns).toEqual(columnsOf(metrics));
  }
});
