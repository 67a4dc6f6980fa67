import { afterAll, expect, test } from 'vitest';
import { readBestPlan } from '../../../../electron/training/search/search-files';
import { sum } from '../../../../shared/statistics';
import { whittle, whittleOk } from '../../../support/cli';
import { startWorker, stopAll, TestRedis } from '../../../support/cluster';
import { faultyClang } from '../../../support/faulty-clang';
import { tempFolder } from '../../../support/temp';
import { exported, LLD, script, search, shop, SIZE } from './shop';

afterAll(stopAll);

test.each([
  ['ThinLTO', script('-flto=thin')],
  ['full LTO', script('-flto')],
  ['GNU ld and one command', `cc ${SIZE} -Wl,--gc-sections -s main.c area.c -o shop`],
])('with %s, a rebuild with the plan has the reported size and does the same', async (_, commands) => {
  const made = await shop(commands);
  const [plain, printed] = [made.text('shop'), await made.run()];
  const { run, report } = await search(made.corpus, '--steps', '2');
  expect(await made.build(commands, ['--policy', await exported(run)])).toBe('');
  expect(report.programs).toMatchObject([{ name: 'shop', baseline: plain, policy: made.text('shop') }]);
  expect(made.text('shop')).toBeLessThan(plain);
  expect(await made.run()).toBe(printed);
});

test('a search runs dry on a tiny program, with verdicts by call site, and explains what it changed', async () => {
  const made = await shop();
  const { run, report, plan } = await search(made.corpus, '--steps', '200');
  const sizes = (await run.metrics()).map(({ programs_text }) => programs_text!);
  expect(sizes.length).toBeLessThan(200);
  expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));

  const { attributes, keptCalls } = plan.modules.find(({ name }) => name === 'area.o')!.tuning;
  expect(attributes).toContainEqual(['price', 'function-inline-cost=-100000']);
  expect(keptCalls.map(({ callee, caller }) => [callee, caller])).toEqual([
    ['price', 'total'],
    ['price', 'total'],
  ]);
  const fixed = report.functions.find(({ name }) => name === 'fixed')!;
  expect(fixed.decisions).toContainEqual({ subject: 'price', decision: 'Inlined here' });
  const [{ baseline, policy }] = report.programs;
  // What no function accounts for is padding and strings.
  expect(Math.abs(sum(report.functions.map((each) => each.baseline - each.policy)) - (baseline - policy))).toBeLessThan(
    16,
  );

  const folder = await exported(run);
  await made.build(script('', LLD, (unit) => `--config "${folder}/${unit}.cfg"`));
  expect(made.text('shop')).toBe(policy);
});

test('a resumed search, a cached one and one on a cluster find the same plan', async () => {
  const { corpus } = await shop();
  const whole = await search(corpus, '--steps', '3');
  const again = await search(corpus, '--steps', '3');
  expect([again.plan, (await again.run.status()).compiles]).toEqual([whole.plan, 0]);

  const redis = await TestRedis.start();
  const worker = startWorker(['--redis', redis.url]);
  const { run } = await search(corpus, '--steps', '1', '--no-cache', '--redis', redis.url);
  expect(worker.output).toContain('Joined run');
  expect(worker.output).not.toContain('Left to the coordinator');
  await whittleOk(['train', '--resume', run.root, '--steps', '3', '--no-redis', '--jobs', '1']);
  expect((await readBestPlan(run))?.plan).toEqual(whole.plan);
});

test('an option that crashes clang is reported and left out', async () => {
  const { corpus } = await shop();
  const clang = await faultyClang();
  clang.inject('*-disable-lsr*', 'kill -SEGV $$');
  const { run, plan, report } = await search(corpus, '--steps', '3', '--clang', clang.path);
  expect((await run.failures())[0]).toMatchObject({
    reason: 'clang was killed by SIGSEGV',
    reproducer: expect.stringContaining('-disable-lsr'),
  });
  expect(JSON.stringify(plan)).not.toContain('-disable-lsr');
  expect(report.programs[0].reward).toBeGreaterThan(0);
});

test('a search refuses what it cannot do, and a build that was recorded again under it', async () => {
  const made = await shop();
  const refusal = async (...flags: string[]) =>
    (await whittle(['train', '--learner', 'search', '--out', tempFolder(), ...flags])).stderr;
  expect(await refusal('--corpus', made.corpus, '--program', 'shoe')).toMatch(/no program "shoe". Choose from shop/);
  expect(await refusal('--corpus', made.corpus, '--problem', 'eviction')).toMatch(/search cannot learn eviction/);
  expect(await refusal('--corpus', (await shop('cc -Oz -c main.c')).corpus)).toMatch(/no recorded program.*--record/);

  const { run } = await search(made.corpus, '--steps', '1');
  made.write('main.c', 'int main(void) { return 0; }');
  await made.record(script());
  expect((await whittle(['train', '--resume', run.root, '--steps', '2'])).stderr).toMatch(
    /recorded again.*--initial-policy/,
  );
  expect((await run.status()).state).toBe('finished');
});
