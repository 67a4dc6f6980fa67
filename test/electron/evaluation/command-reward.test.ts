import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { costIn } from '../../../electron/evaluation/cost-task';
import { RunFolder } from '../../../electron/training/folder/run-folder';
import { rewardOf } from '../../../shared/reward';
import { whittle } from '../../support/cli';
import { tempFolder } from '../../support/temp';
import { TINY_MODULES, tinyCorpus } from '../../support/tiny-corpus';
import { leftoversIn, tinyConfig, Trial } from '../../support/trials';

const corpus = await tinyCorpus();

/** A command that logs its arguments, then runs `body` with `calls` and the objects' `bytes` at hand. */
function costScript(body: string) {
  const directory = tempFolder();
  writeFileSync(
    path.join(directory, 'the cost.cjs'),
    `const fs = require('fs');
    const args = process.argv.slice(2);
    fs.appendFileSync('calls', JSON.stringify(args) + '\\n');
    const calls = fs.readFileSync('calls', 'utf8').split('\\n').length - 1;
    const folder = args[0].replace('--corpus_path=', '').replace('/corpus_description.json', '');
    const bytes = require(folder + '/corpus_description.json').modules.map((name) => fs.statSync(folder + '/' + name + '.bc.o').size);
    ${body}`,
  );
  const log = path.join(directory, 'calls');
  const calls = (): string[][] =>
    existsSync(log)
      ? readFileSync(log, 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
  return { directory, command: [process.execPath, 'the cost.cjs'], calls };
}

function trialWith({ command, directory }: { command: string[]; directory: string }, extra = {}, settings = {}) {
  const es = { directions: 1, validateEvery: 1, sigma: 1, ...settings };
  return new Trial(
    tinyConfig(corpus, {
      learner: 'es',
      sampler: 'whole',
      steps: 1,
      es,
      rewardCommand: { command, directory, ...extra },
    }),
  );
}

test.each([
  ['loading\r\n 12.5\r\n3e2\n-0.5\ntotal: 9\n', 312],
  ['0\n', 0],
  ['\x1b[33m7\x1b[39m', 7],
  ['', undefined],
  ['nan\ninf\n1,000\n0x10\n', undefined],
  ['1e999', undefined],
])('the cost in %j is %s', (stdout, cost) => expect(costIn(stdout)).toBe(cost));

test('a command from a config waits for consent, then gives the reward and chooses the checkpoint', async () => {
  const script = costScript('console.log(bytes.join("\\n"))');
  const trial = trialWith({ ...script, command: [...script.command, '{folder}', '$(touch hacked); *'] });
  expect((await trial.train()).stderr).toMatch(/the cost\.cjs[^]*--trust/);
  expect(script.calls()).toEqual([]);

  await trial.finish('--trust');
  expect(script.calls()[0][1]).toBe('$(touch hacked); *');
  const [result, metrics] = [(await trial.run.result())!, await trial.run.metrics()];
  const [{ baseline, policy, reward }] = result.command!;
  expect(baseline).toBeGreaterThan(TINY_MODULES.length * 500);
  expect(reward).toBe(rewardOf(baseline, policy));
  expect(reward).toBe(Math.max(...metrics.map(({ command_reward }) => command_reward!)));
  expect(await trial.leftovers()).toEqual([]);
});

test("the trace preset speaks basic_block_trace_model's protocol, with a baseline for each trace", async () => {
  const script = costScript(
    'console.log("Segment costs"); console.log(bytes[0] * (args[3].endsWith("two") ? 100 : 1))',
  );
  const trial = trialWith(script, {
    traces: [
      { trace: 'one', functionIndex: 'index 1' },
      { trace: 'two', functionIndex: 'index 2' },
    ],
  });
  await trial.finish('--trust');
  expect(script.calls().slice(0, 2)).toEqual(
    [
      ['index 1', 'one'],
      ['index 2', 'two'],
    ].map(([index, trace]) => [
      expect.stringMatching(/^--corpus_path=\/.*\/corpus_description\.json$/),
      `--function_index_path=${index}`,
      '--thread_count=1',
      `--bb_trace_path=${trace}`,
      '--model_type=mca',
    ]),
  );
  const [one, two] = (await trial.run.result())!.command!;
  expect(two.baseline).toBe(100 * one.baseline);
});

test('with random traces, a pair takes two calls, both on one trace', async () => {
  const script = costScript('console.log(bytes[0])');
  const traces = ['a', 'b', 'c'].map((trace) => ({ trace, functionIndex: 'index' }));
  await trialWith(script, { traces }, { traces: 'random' }).finish('--trust');
  const tracesByFolder = new Map<string, string>();
  for (const [folder, , , trace] of script.calls())
    tracesByFolder.set(folder, (tracesByFolder.get(folder) ?? '') + trace.at(-1));
  const [ahead, ...others] = [...tracesByFolder.values()].filter((names) => names !== 'abc');
  expect([ahead, others]).toEqual([expect.stringMatching(/^[abc]$/), [ahead]]);
});

test.each([
  ['fails', 'console.log(1); process.exit(3)', 'exited with code 3'],
  ['prints no number', 'console.log("cost: 12")', 'printed no line that is just a number, but "cost: 12"'],
  ['hangs', 'setTimeout(() => {}, 60_000)', 'timed out after 2 s'],
])('a command that %s voids that evaluation', async (_name, fault, reason) => {
  // Step 0 makes two calls: the baseline and the warm start.
  const trial = trialWith(
    costScript(`if (calls === 3) { console.error('out of traces'); ${fault} } else console.log(bytes[0])`),
    { timeoutSeconds: 2 },
  );
  const { stderr } = await trial.finish('--trust');
  expect(stderr).toContain('out of traces');
  expect(await trial.run.failures()).toMatchObject([
    { step: 1, reason: expect.stringContaining(reason), stderr: 'out of traces' },
  ]);
  const [warmStart, step] = await trial.run.metrics();
  expect([warmStart.command_reward, step.accepted]).toEqual([expect.any(Number), 0]);
});

test('a typed command needs no other flag, and one that fails on the baseline ends the run with its stderr', async () => {
  const [{ directory }, run, env] = [
    costScript('console.error("no licence"); process.exit(1)'),
    path.join(tempFolder(), 'run'),
    { TMPDIR: tempFolder() },
  ];
  const flags = [
    '--corpus',
    corpus,
    '--out',
    run,
    '--steps',
    '1',
    '--reward-command',
    `"${process.execPath}" 'the cost.cjs'`,
  ];
  const { exitCode, stderr } = await whittle(['train', ...flags], { cwd: directory, env });
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/failed on LLVM's own code[^]*no licence/)]);
  expect(await new RunFolder(run).config()).toMatchObject({ learner: 'es', sampler: 'whole' });
  expect(await leftoversIn(env.TMPDIR)).toEqual([]);
});
