import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { SUITE } from '../../../electron/corpus/samples/suite';
import { readCard } from '../../../electron/export/model-card';
import { loadPolicy, savePolicy } from '../../../electron/policy/policy-file';
import { RunFolder } from '../../../electron/training/folder/run-folder';
import { whittle, whittleOk } from '../../support/cli';
import { tempFolder } from '../../support/temp';
import { project } from '../corpus/record/project';
import { LLD, search, SIZE } from '../training/search/shop';
import { constantPolicy } from './constant-policy';

const POLICY = 'builtin:inlining';
const LEDGER = 'test/electron/launcher/ledger';

test('its card names every project of the suite, and has figures only of those that it was not trained on', async () => {
  const { projects } = (await readCard(POLICY))!;
  expect(projects!.map(({ name, split, unguarded }) => [name, split, unguarded !== undefined])).toEqual(
    SUITE.map(({ name, split }) => [name, split, split !== 'train']),
  );
});

test('it exports in every form', async () => {
  const out = path.join(tempFolder(), 'ma règle');
  expect(await whittleOk(['export', POLICY, '--out', out])).toContain('a held-out project');
  expect(readdirSync(out)).toEqual(expect.arrayContaining(['model.tflite', 'InlinerSizeModel.cpp', 'model_card.json']));
  expect(await loadPolicy(out)).toEqual(await loadPolicy(POLICY));
});

test('a name that does not ship is refused with those that do', async () => {
  const { stderr, exitCode } = await whittle(['export', 'builtin:../inlining', '--out', tempFolder()]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`Whittle comes with ${POLICY}`)]);
});

describe('on a C++ program that it has not seen', async () => {
  const files = readdirSync(LEDGER).map((name) => [name, readFileSync(path.join(LEDGER, name), 'utf8')]);
  const made = project(Object.fromEntries(files));
  const script = `cc ${SIZE} -DNDEBUG -c main.cpp accounts.cpp report.cpp checksum.c
    cc --driver-mode=g++ ${LLD} main.o accounts.o report.o checksum.o -o ledger`;
  await made.record(script);
  const plain = made.text('ledger');
  const { programs } = JSON.parse(await whittleOk(['evaluate', '--policy', POLICY, '--corpus', made.corpus, '--json']));

  test('the launcher makes it smaller, by what evaluate said', async () => {
    await made.build(script, ['--policy', POLICY]);
    expect(made.text('ledger')).toBeLessThan(plain);
    expect(programs).toMatchObject([{ baseline: plain, policy: made.text('ledger') }]);
  });

  test('a run starts from it', async () => {
    const run = new RunFolder(path.join(tempFolder(), 'run'));
    await whittleOk(['train', '--corpus', made.corpus, '--initial-policy', POLICY, '--steps', '1', '--out', run.root]);
    expect((await run.metrics())[0].programs_text).toBe(programs[0].policy);
  });

  test('a search starts from it', async () => {
    const { run } = await search(made.corpus, '--initial-policy', POLICY, '--steps', '1');
    expect((await run.metrics())[0].programs_text).toBeLessThan(plain);
  });
});

test('a policy that lifts the growth limit does so in the launcher and in evaluate alike', async () => {
  const calls = Array.from({ length: 12 }, (_, at) => `report(x + ${at});`).join(' ');
  const made = project({
    'many.c': `int printf(const char *, ...);
      static void report(int x) { for (int i = 0; i < x; i++) printf("%d %d", x * i, x / (i + 3)); }
      int main(int x, char **argv) { ${calls} return 0; }`,
  });
  await made.record('cc -Oz -c many.c; cc many.o -o many');
  const sizes = [];
  for (const unlimited of [false, true]) {
    const folder = tempFolder();
    await savePolicy(folder, { ...constantPolicy(true), unlimited });
    await made.build('cc -Oz -c many.c', ['--policy', folder, '--no-guard']);
    const stdout = await whittleOk(['evaluate', '--policy', folder, '--corpus', made.corpus, '--json']);
    expect(JSON.parse(stdout).total.policy).toBe(made.text('many.o'));
    sizes.push(made.text('many.o'));
  }
  expect(sizes[1]).toBeGreaterThan(sizes[0]);
});
