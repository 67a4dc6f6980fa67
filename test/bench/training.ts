// What the learning benchmarks share: cold runs through the real command line, and the medians of their figures.
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { findCompiler } from '../../electron/compiler/toolchain';
import { RunFolder } from '../../electron/training/folder/run-folder';
import type { RunConfigInput } from '../../shared/run-config';
import { mean, quantile } from '../../shared/statistics';
import { whittleOk } from '../support/cli';
import { tempFolder } from '../support/temp';

export function readFlags(flags: string[], parts: string[], minutes: number) {
  const { values } = parseArgs({
    args: flags,
    options: {
      only: { type: 'string', default: parts.join() },
      seeds: { type: 'string', default: '3' },
      minutes: { type: 'string', default: String(minutes) },
      steps: { type: 'string' },
      keep: { type: 'string' },
    },
  });
  const seeds = Array.from({ length: Number(values.seeds) }, (_, seed) => seed);
  return {
    wants: (part: string) => values.only.split(',').includes(part),
    seeds,
    // A count of steps gives the same sizes on any machine. No split is sampled, so that a figure is that of all its modules.
    budget: {
      ...(values.steps ? { steps: Number(values.steps) } : { minutes: Number(values.minutes) }),
      sampleMegabytes: 1000,
    },
    length: values.steps ? `${values.steps} steps` : `${values.minutes} minutes`,
    keep: values.keep,
  };
}

export async function sample(name: string, level = 'Oz'): Promise<string> {
  const folder = path.resolve('node_modules/.cache/whittle/samples', (await findCompiler()).identity, level, name);
  await whittleOk(['corpus', 'sample', name, '--opt-level', level, '--out', folder]);
  return folder;
}

/** Trains from an empty cache. With `keep`, the run is copied into that folder, and one that is there already is read in its place. */
export async function coldRun(name: string, config: RunConfigInput, keep?: string) {
  const home = tempFolder();
  const kept = keep && path.resolve(keep, name);
  const run = new RunFolder(kept && existsSync(kept) ? kept : path.join(home, name));
  if (run.root !== kept) {
    console.error(`training ${name}`);
    writeFileSync(path.join(home, 'config.json'), JSON.stringify(config));
    await whittleOk(['train', '--config', path.join(home, 'config.json'), '--out', run.root, '--trust'], {
      env: { WHITTLE_HOME: home },
    });
    if (kept) cpSync(run.root, kept, { recursive: true });
  }
  return { run, metrics: await run.metrics(), result: (await run.result())! };
}
export type ColdRun = Awaited<ReturnType<typeof coldRun>>;

/** Of shares saved, by way of the ratios of the sizes. */
export const geometricMean = (saved: number[]) => 1 - Math.exp(mean(saved.map((share) => Math.log(1 - share))));

export const percent = (share: number) => `${(100 * share).toFixed(2)}%`;

/** A row of a table: the median of a figure over the seeds, and each seed's. */
export function row(measure: string, target: string, values: number[], format: (value: number) => string = percent) {
  return {
    Measure: measure,
    Target: target,
    Median: format(quantile(values, 0.5)),
    Seeds: values.map(format).join(', '),
  };
}
