// `whittle trace` on copies of a corpus that is dense in calls, until it has a million rows, and pandas reading the file.
// `--smoke` stops at a tenth.
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { savePolicy } from '../../electron/policy/policy-file';
import { constantPolicy } from '../electron/policy/constant-policy';
import { researchPython } from '../python/environment.js';
import { CLI } from '../support/cli';
import { copiesOf, denseCorpus } from '../support/dense-corpus';
import { tempFolder } from '../support/temp';
import type { Table } from './table';

export default async function trace(flags: string[]): Promise<Table> {
  const [corpus, cwd] = [await denseCorpus(), tempFolder()];
  await savePolicy(path.join(cwd, 'never'), constantPolicy(false));
  const notePeak = `import { writeFileSync } from 'node:fs';
    process.on('exit', () => writeFileSync('peak', String(process.resourceUsage().maxRSS)));`;
  const measure = async (copies: number) => {
    const corpora = copiesOf(corpus, copies).map((copy) => `--corpus=${copy}`);
    const node = ['--import', `data:text/javascript,${encodeURIComponent(notePeak)}`];
    const args = ['trace', '--policy', 'never', ...corpora, '--out', 'trace.csv'];
    const { durationMs } = await execa(process.execPath, [...node, CLI, ...args], { cwd });
    const read = await execa(researchPython(), ['-c', 'import pandas; print(len(pandas.read_csv("trace.csv")))'], {
      cwd,
    });
    return {
      'Rows that pandas read': Number(read.stdout),
      'File (MB)': Math.round(statSync(path.join(cwd, 'trace.csv')).size / 2 ** 20),
      Seconds: (durationMs / 1000).toFixed(0),
      'Peak memory, without clang (MB)': Math.round(Number(readFileSync(path.join(cwd, 'peak'), 'utf8')) / 1024),
    };
  };
  const one = await measure(1);
  const copies = Math.ceil((flags.includes('--smoke') ? 1e5 : 1e6) / one['Rows that pandas read']);
  return {
    title: 'Tracing a corpus once, and many times over. Each copy takes one of its two compiles from the cache.',
    rows: [one, await measure(copies)],
  };
}
