// `whittle train --minutes 1` on corpora of many tiny modules, from an empty cache. `--smoke` uses a tenth of the modules.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { RunFolder } from '../../electron/training/folder/run-folder';
import { CLI } from '../support/cli';
import { manyModules } from '../support/many-modules';
import { tempFolder } from '../support/temp';
import type { Table } from './table';

const BUDGET_SECONDS = 60;

async function measure(count: number): Promise<Table['rows'][number]> {
  const [corpus, home] = [await manyModules(count), tempFolder()];
  const [run, peakFile] = [new RunFolder(path.join(home, 'run')), path.join(home, 'peak')];
  const notePeak = `import { writeFileSync } from 'node:fs';
    process.on('exit', () => writeFileSync(${JSON.stringify(peakFile)}, String(process.resourceUsage().maxRSS)));`;
  const train = ['train', '--corpus', corpus, '--out', run.root, '--minutes', String(BUDGET_SECONDS / 60)];
  const { durationMs } = await execa(
    process.execPath,
    ['--import', `data:text/javascript,${encodeURIComponent(notePeak)}`, CLI, ...train],
    {
      env: { WHITTLE_HOME: home },
    },
  );
  const { splits } = (await run.result())!;
  return {
    Modules: count,
    Steps: (await run.status()).step,
    'Time (s)': (durationMs / 1000).toFixed(1),
    'Over the budget': `${(durationMs / 1000 / BUDGET_SECONDS).toFixed(2)}×`,
    'Peak memory (MB)': Math.round(Number(readFileSync(peakFile, 'utf8')) / 1024),
    'Validation sample': splits.validation!.modules,
    'Test sample': splits.test!.modules,
  };
}

export default async function budget(flags: string[]): Promise<Table> {
  const rows = [];
  for (const count of [3000, 30_000]) rows.push(await measure(flags.includes('--smoke') ? count / 10 : count));
  return {
    title:
      'One minute of training, from the start of the process to its end. The targets are 1.25× the budget, and 600 MB.',
    rows,
  };
}
