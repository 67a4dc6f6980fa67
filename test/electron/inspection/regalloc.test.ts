import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { writeJson } from '../../../electron/files';
import { featureImportance } from '../../../electron/inspection/importance';
import { inspectModule } from '../../../electron/inspection/inspect-module';
import { whatIf } from '../../../electron/inspection/what-if';
import { RunFolder } from '../../../electron/training/folder/run-folder';
import { sum } from '../../../shared/statistics';
import { whittleOk } from '../../support/cli';
import { tempFolder } from '../../support/temp';

/** More values live across a loop than any target has registers. */
const each = (text: (index: number) => string) => Array.from({ length: 36 }, (_, index) => text(index)).join('\n');
const SOURCE = `long step(long);
void idle(void) {}
long crowded(long *in, int rounds) {
  ${each((i) => `long v${i} = in[${i}];`)}
  while (rounds--) {
    ${each((i) => `v${i} += ${i % 9 === 0 ? 'step' : ''}(v${(i * 7 + 3) % 36} ^ v${(i + 1) % 36});`)}
  }
  return 0 ${each((i) => `^ v${i}`)};
}`;

const context = { signal: new AbortController().signal, report: () => undefined };
const folder = tempFolder();
const corpus = path.join(folder, 'corpus');

beforeAll(async () => {
  await writeFile(path.join(folder, 'crowded.c'), SOURCE);
  await writeJson(path.join(folder, 'compile_commands.json'), [
    { directory: folder, file: 'crowded.c', command: 'cc -O2 -c crowded.c' },
  ]);
  await whittleOk(['corpus', 'extract', path.join(folder, 'compile_commands.json'), '--out', corpus]);
});

test.each([
  ['eviction', 'use_def_density'],
  ['priority', 'li_size'],
])('%s is drilled into, flipped and explained', async (problem, taught) => {
  const run = new RunFolder(path.join(folder, problem));
  await whittleOk([
    'train',
    '--corpus',
    corpus,
    '--out',
    run.root,
    '--problem',
    problem,
    '--steps',
    '1',
    '--jobs',
    '1',
  ]);
  const [row] = (await run.result())!.rows;
  const { before, after, seconds, functions, decisions, features, values } = await inspectModule(
    run,
    { module: row },
    context,
  );
  expect([before, after, decisions.length]).toEqual([row.baseline, row.policy, row.decisions]);
  expect(seconds).toBeGreaterThan(0);
  expect(sum(functions.map((one) => one.after!))).toBeCloseTo(after);
  expect(functions.find(({ name }) => name === 'idle')).toMatchObject({ before: 0, after: 0 });
  const own = decisions.flatMap(({ caller, callee, alternative }, index) =>
    functions[caller!].name === 'crowded' && callee === undefined && alternative !== undefined ? [index] : [],
  );
  if (problem === 'eviction') {
    // Both the chosen candidate and the next best are legal.
    for (const index of own) {
      for (const side of [0, 1])
        expect(values[(2 * index + side) * features.length + features.indexOf('mask')]).toBe(1);
    }
  }

  let flipped;
  for (const decision of own) {
    flipped = await whatIf(run, { module: row, decision }, context);
    if (flipped.functions.length > 0) break;
  }
  expect(flipped!.before).toBe(after);
  expect(flipped!.functions.map(({ name }) => name)).toEqual(['crowded']);
  expect(flipped!.functions[0].assembly!.some((line) => line.after?.includes('Spill'))).toBe(true);

  const importance = await featureImportance(run, 0, context);
  expect(
    importance.features
      .slice(0, 2)
      .filter(({ mean }) => mean > 0)
      .map(({ name }) => name),
  ).toContain(taught);
});
