import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { variantsOf } from '../../../electron/library/sweep-plan';
import type { Report } from '../../../shared/report/report';
import { whittle, whittleOk } from '../../support/cli';
import { tempFolder } from '../../support/temp';
import { tinyCorpus } from '../../support/tiny-corpus';
import { nextStep, tinyConfig } from '../../support/trials';

test('a sweep pauses, resumes and grows, and its report has the figures of its runs', async () => {
  const [config, out] = ['config.json', 'my sweep'].map((name) => path.join(tempFolder(), name));
  writeFileSync(config, JSON.stringify(tinyConfig(await tinyCorpus(), { steps: 1, testShare: 0.25 })));
  const sweep = (...flags: string[]) =>
    whittle(['sweep', '--config', config, '--out', out, '--vary', 'hiddenUnits=[4]', '--seeds', '2', ...flags]);
  const first = sweep('--learner', 'es');
  await nextStep(first);
  first.kill('SIGINT');
  expect((await first).stderr).toContain('Paused. Give the same command');
  const { stdout, exitCode } = await sweep('--learner', 'es,ppo');
  expect([exitCode, readdirSync(out).length]).toEqual([0, 4]);

  const results = readdirSync(out).map((name) => path.join(out, name, 'result.json'));
  const written = () => results.map((file) => statSync(file).mtimeMs);
  const before = written();
  expect((await sweep('--learner', 'es,ppo', '--jobs', '2')).stdout).toBe(stdout);
  expect((await sweep('--learner', 'es,credit', '--steps', '2')).stderr).toContain('made with other settings: steps');
  expect([readdirSync(out).length, written()]).toEqual([4, before]);

  const { tables }: Report = JSON.parse(await whittleOk(['report', out, path.dirname(results[0]), '--json']));
  expect(tables).toMatchObject([
    { holdOut: 'test', rows: [{ name: 'es' }, { name: 'ppo', difference: { pairs: 2 } }] },
  ]);
  for (const { folder, saving } of tables[0].rows.flatMap(({ runs }) => runs))
    expect(JSON.parse(readFileSync(path.join(folder, 'result.json'), 'utf8')).splits.test.linked.reward).toBe(saving);
});

const base = { corpora: [{ path: '/c' }], credit: { probes: 3 } };
const plan = (axes: Record<string, unknown[]>, seeds = 1) =>
  variantsOf(
    base,
    Object.entries(axes).map(([key, values]) => ({ key, values })),
    seeds,
  );

test("a learner's setting varies only its own runs, under either of its names", () => {
  const variants = plan({ learner: ['credit', 'flips', 'es'], 'flips.updates': [5, 6], steps: [2] });
  expect(variants).toMatchObject([
    { name: 'credit_steps-2_updates-5', config: { credit: { updates: 5, probes: 3 } } },
    { name: 'credit_steps-2_updates-6', config: { credit: { updates: 6, probes: 3 } } },
    { name: 'es_steps-2', config: { steps: 2 } },
  ]);
  const [none, policy] = plan({ initialPolicy: [null, '../a b'] });
  expect([none.config.initialPolicy, policy.config.initialPolicy]).toEqual([undefined, path.resolve('../a b')]);
  expect(policy.name).toMatch(/^credit_initialPolicy-[\w.-]+$/);
});

test.each([
  [{ 'es.sigma': [1] }, 'Add es to --learner'],
  [{ seed: [1, 2] }, '--seeds'],
  [{ jobs: [1, 2] }, 'changes no result'],
  [{ sigma: [1] }, 'sigma'],
  [{ 'credit.probes': [1, -1] }, 'credit.probes'],
  [{ steps: [1, 2, 3] }, 'more than 256 runs'],
])('varying %j is refused', (axes, message) => {
  expect(() => plan(axes, 100)).toThrow(message);
});
