import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { loadPolicy } from '../../../electron/policy/policy-file';
import { RunFolder } from '../../../electron/training/folder/run-folder';
import { whittle, whittleOk } from '../../support/cli';
import { project } from '../corpus/record/project';
import { always } from '../launcher/workshop';

const FOLD =
  'inline int fold(int n) { int sum = 0; for (int i = 0; i < n; i++) sum += i * i % 7 + sum / 3 - (sum ^ i) % 5; return sum; }';
const LINK = 'cc -fuse-ld=lld -Wl,--gc-sections';
const APP = `cc -Oz -ffunction-sections -c main.c area.c twice.c; ${LINK} main.o area.o twice.o -o app`;

test("evaluate gives each program's size as the user's rebuild has it, to the byte", async () => {
  const made = project({
    // The executable exports `fold` only for as long as its library has that symbol too.
    'plugin.cpp': `${FOLD} static int step(int n) { return n > 1 ? n * 7 + 1 : 0; } int plugin(int x) { return x + fold(2) + fold(3) + step(x); }`,
    'host.cpp': `${FOLD} int plugin(int); int (*volatile hook)(int) = fold; int main(int argc, char **) { return hook(plugin(argc)); }`,
  });
  const script = `${APP}
    cc -Oz -flto=thin -c area.c -o area-lto.o; cc -Oz -c area.c -Darea=twice -o other.o
    ${LINK} -flto=thin main.o area-lto.o other.o -o mixed
    ${LINK} -Oz area.c main.o twice.o -o one-step & ${LINK} -Oz main.c area.o twice.o -o one-step-refused & wait
    ${LINK} -Oz -fPIC -shared plugin.cpp -o libplugin.so
    cc -Oz -c host.cpp; ${LINK} host.o -L. -lplugin -o host`;
  const names = ['app', 'host', 'libplugin.so', 'mixed', 'one-step', 'one-step-refused'];
  await made.record(script);
  const plain = names.map(made.text);
  await made.build(script, ['--policy', always]);

  const evaluate = ['evaluate', '--policy', always, '--corpus', made.corpus];
  const { programs, programNotes, modules } = JSON.parse(await whittleOk([...evaluate, '--json']));
  expect(programs).toEqual(
    names.map((name, at) => ({
      name,
      baseline: plain[at],
      policy: made.text(name),
      reward: expect.closeTo(1 - made.text(name) / plain[at], 4),
    })),
  );
  expect(programs.filter(({ reward }) => reward <= 0)).toEqual([]);
  expect(modules.find(({ name }) => name === 'main.o').reward).toBeLessThan(0);
  expect(programNotes).toEqual([expect.stringMatching(/^mixed has modules built with -flto/)]);

  // These come from the cache.
  const sum = (sizes: number[]) => sizes.reduce((a, b) => a + b);
  const saved = 100 * (1 - sum(names.map(made.text)) / sum(plain));
  const held = await whittle([...evaluate, '--min-saving', (saved - 0.01).toFixed(3)]);
  const missed = await whittle([...evaluate, '--min-saving', (saved + 0.01).toFixed(3)]);
  expect([held.exitCode, missed.exitCode]).toEqual([0, 1]);
  expect(held.stdout).toContain(`app  ${plain[0]} -> ${made.text('app')} bytes`);
  expect(missed.stderr).toMatch(/saves less than .*% of the programs/);
});

test.for([
  ['credit', 'bucketed'],
  ['es', 'whole'],
  ['ppo', 'whole'],
])('the real link chooses the checkpoint of %s, and its card has the size of a rebuild', async ([learner, sampler]) => {
  const made = project({
    'settings.json': JSON.stringify({
      validationShare: 0,
      flips: { updates: 50 },
      es: { directions: 2, validateEvery: 1 },
      ppo: { validateEvery: 1 },
    }),
  });
  await made.record(APP);
  const baseline = made.text('app');
  const options = ['--learner', learner, '--sampler', sampler, '--steps', '2', '--config', 'settings.json'];
  const printed = await whittleOk(['train', '--corpus', made.corpus, '--out', 'run', ...options], made);
  await whittleOk(['export', 'run', '--out', 'policy'], made);
  await made.build(APP, ['--policy', 'policy']);

  const run = new RunFolder(path.join(made.cwd, 'run'));
  const [setup, result, sizes] = [
    await run.setup(),
    await run.result(),
    (await run.metrics()).map((line) => line.programs_text!),
  ];
  expect([setup?.chosenOn, result?.step, result?.splits.test]).toEqual([
    'programs',
    sizes.indexOf(Math.min(...sizes)),
    undefined,
  ]);
  const programs = [{ name: 'app', baseline, policy: made.text('app'), reward: expect.any(Number) }];
  expect(result?.programs).toEqual(programs);
  expect(JSON.parse(readFileSync(path.join(made.cwd, 'policy/model_card.json'), 'utf8')).programs).toEqual(programs);
  expect((await loadPolicy(path.join(made.cwd, 'policy'))).measure).toBe('programs');
  expect(printed).toContain('tuned on these programs');
});
