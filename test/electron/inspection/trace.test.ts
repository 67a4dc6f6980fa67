import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { writeTrace } from '../../../electron/inspection/trace/trace';
import { agentOf } from '../../../electron/policy/agent/agent';
import { shellAgent } from '../../support/agents';
import { whittle } from '../../support/cli';
import { rolloutsOf } from '../../support/rollouts';
import { tempFolder } from '../../support/temp';
import { crowdedCorpus, tinyCorpus } from '../../support/tiny-corpus';
import { never } from '../launcher/workshop';
import { constantPolicy } from '../policy/constant-policy';

type Row = Record<string, string | number | null>;
const corpus = await tinyCorpus();

async function trace(policy: Parameters<typeof writeTrace>[0], folder: string, flips: number): Promise<Row[]> {
  const out = path.join(tempFolder(), 'trace.jsonl');
  const options = { corpora: [{ path: folder, subset: ['b.o'] }], out, flips, jobs: 1 };
  await writeTrace(policy, options, { signal: new AbortController().signal, report: () => {} });
  return readFileSync(out, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

test("a row has the site, both choices and the features, and a flip's change is that of a real compile", async () => {
  const rows = await trace(constantPolicy(false), corpus, 4);
  expect(rows).toHaveLength(12);
  for (const [decision, row] of rows.entries()) {
    expect(row).toMatchObject({ module: 'b.o', decision, policy: 0, llvm: Number(Number(row.cost_estimate) <= 0) });
    expect(`${row.caller} ${row.callee}`).toMatch(/^use1_\d help\d$/);
  }
  expect(new Set(rows.map(({ llvm }) => llvm)).size).toBe(2);

  const { modules, rollout } = await rolloutsOf(corpus);
  const flipped = rows.filter((row) => row.flipped_to !== null);
  expect(flipped.map((row) => row.flipped_to)).toEqual([1, 1, 1, 1]);
  expect(flipped.some((row) => row.flip_change !== 0)).toBe(true);
  for (const { decision, cost, flip_change: change } of flipped) {
    const overrides: [number, number][] = [[Number(decision), 1]];
    const compiled = await rollout(modules[1], { kind: 'greedy', policy: constantPolicy(false), overrides });
    expect(compiled.cost).toBe(Number(cost) + Number(change));
  }
  expect(await trace(agentOf(shellAgent('echo 0'), { problem: 'inlining' }), corpus, 4)).toEqual(rows);
});

test('an eviction has a column for each candidate, and is flipped to a legal one', async () => {
  const lastLegal = shellAgent('legal=${line%\\],\\"context*}; echo "${legal##*[!0-9]}"');
  const rows = await trace(agentOf(lastLegal, { problem: 'eviction' }), await crowdedCorpus(), 1);
  const flipped = rows.find((row) => row.flipped_to !== null)!;
  expect(flipped).toMatchObject({
    caller: expect.stringMatching(/^crowd1_/),
    callee: null,
    flip_change: expect.any(Number),
  });
  expect(flipped.flipped_to).not.toBe(flipped.policy);
  for (const column of ['flipped_to', 'policy', 'teacher']) expect(flipped[`mask[${flipped[column]}]`]).toBe(1);
});

test('names stay text in CSV, and a module that fails is named and leaves the rest', async () => {
  const [folder, name] = [await tinyCorpus(), '=1+1, "é".o'];
  for (const end of ['.bc', '.cmd']) renameSync(path.join(folder, `a.o${end}`), path.join(folder, name + end));
  writeFileSync(
    path.join(folder, 'corpus_description.json'),
    JSON.stringify({ has_thinlto: false, modules: [name, 'gone.o', 'c.o'] }),
  );
  const out = path.join(tempFolder(), 'new folder', 'trace.csv');
  const run = (file: string) => whittle(['trace', '--policy', never, '--corpus', folder, '--out', file, '--jobs', '1']);
  expect((await run(folder)).stderr).toContain('is not a file');
  expect(existsSync(out)).toBe(false);
  expect(await run(out)).toMatchObject({
    exitCode: 1,
    stdout: `Wrote 24 decisions of 2 modules to ${out}.`,
    stderr: expect.stringContaining('Left out gone.o'),
  });
  const { data, errors } = Papa.parse<Row>(readFileSync(out, 'utf8'), { header: true, skipEmptyLines: true });
  expect([errors, [...new Set(data.map((row) => row.module))]]).toEqual([[], [`'${name}`, 'c.o']]);
});
