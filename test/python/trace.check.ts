import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { never } from '../electron/launcher/workshop';
import { whittleOk } from '../support/cli';
import { smallCorpus } from '../support/corpora';
import { tempFolder } from '../support/temp';
import { researchPython } from './environment.js';

const READ = `
import pandas
csv, jsonl = pandas.read_csv("trace.csv"), pandas.read_json("trace.jsonl", lines=True)
pandas.testing.assert_frame_equal(csv, jsonl, check_dtype=False)
print(len(csv), csv.flip_change.count(), *csv.select_dtypes(exclude="number"))`;

test('pandas reads both forms of a trace in one call, as the same table of numbers', async () => {
  const [cwd, corpus] = [tempFolder(), await smallCorpus()];
  let printed = '';
  for (const name of ['trace.csv', 'trace.jsonl'])
    printed = await whittleOk([
      'trace',
      '--policy',
      never,
      '--corpus',
      corpus,
      '--flips',
      '1',
      '--out',
      path.join(cwd, name),
    ]);
  const decisions = /Wrote ([\d,]+)/.exec(printed)![1].replace(',', '');
  expect((await execa(researchPython(), ['-c', READ], { cwd })).stdout).toBe(`${decisions} 10 module caller callee`);
});
