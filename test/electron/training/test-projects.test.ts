import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { whittle, whittleOk } from '../../support/cli';
import { tempFolder } from '../../support/temp';
import { tinyCorpus } from '../../support/tiny-corpus';
import { tinyConfig, Trial } from '../../support/trials';
import { project } from '../corpus/record/project';

const build = (names: string, flags = '-Oz') =>
  `for f in ${names}; do cc ${flags} -ffunction-sections -c $f.c -o $(basename $f).o; done; cc -fuse-ld=lld -Wl,--gc-sections *.o -o app`;
const app = project();
await app.record(build('main area twice'));

test('a test project is measured by its real link, and every report says what each figure holds out', async () => {
  const trial = new Trial(tinyConfig(await tinyCorpus(), { steps: 1, testShare: 0.25 }));
  const { stdout } = await trial.finish('--test-corpus', app.corpus);
  const policy = tempFolder();
  const exported = await whittleOk(['export', trial.run.root, '--out', policy]);
  const plain = app.text('app');
  await app.build(build('main area twice'), ['--policy', policy]);

  const result = (await trial.run.result())!;
  expect(result.testProjects).toMatchObject([
    { name: 'mon corpus é', totals: { modules: 3 }, programs: [{ baseline: plain, policy: app.text('app') }] },
  ]);
  expect(result.all.modules).toBe(4);
  expect(result.holdOut).toMatchObject({
    testProjects: 'a held-out project',
    test: 'held-out modules of the same project',
    train: 'tuned on, so not held out',
  });
  const card = JSON.parse(readFileSync(path.join(policy, 'model_card.json'), 'utf8'));
  expect(card).toMatchObject({ testProjects: result.testProjects, holdOut: result.holdOut });
  for (const report of [stdout, exported]) {
    expect(report).toContain('test project mon corpus é (3 modules): a held-out project');
    expect(report).toContain(`program  ${plain} -> ${app.text('app')} bytes`);
    expect(report).toContain('held-out modules of the same project');
  }
});

test('a project that shares sources is refused, but not one that only shares a name', async () => {
  const refusal = async (...flags: string[]) => {
    const out = path.join(tempFolder(), 'run');
    const { stderr } = await whittle(['train', '--steps', '1', '--out', out, ...flags]);
    expect(existsSync(out)).toBe(false);
    return stderr;
  };
  const main = 'int area(int); int main(int argc, char **argv) { return area(argc); }';
  const vendoring = project({ 'main.c': main });
  await vendoring.record(`mkdir vendor; mv area.c vendor; ${build('main vendor/area', '-O2')}`);
  expect(await refusal('--corpus', app.corpus, '--test-corpus', vendoring.corpus)).toMatch(
    /is not held out: its area.o has the same source as area.o/,
  );
  expect(await refusal('--corpus', app.corpus, '--test-corpus', vendoring.corpus, '--learner', 'search')).toContain(
    'has no test corpus',
  );

  const parent = new Trial(tinyConfig(app.corpus, { steps: 1, validationShare: 0 }));
  const unrelated = project({ 'main.c': main, 'side.c': 'int area(int x) { return x * x; }' });
  await unrelated.record(build('main side'));
  await parent.finish('--test-corpus', unrelated.corpus);

  const [tiny, initialPolicy] = [await tinyCorpus(), parent.run.checkpoint(0)];
  expect(await refusal('--corpus', tiny, '--initial-policy', initialPolicy, '--test-corpus', app.corpus)).toContain(
    'the initial policy was trained on 3 sources',
  );
  const child = new Trial(tinyConfig(tiny, { steps: 1, initialPolicy, testCorpora: [unrelated.corpus] }));
  expect((await child.finish()).stdout).toContain('1 source of the same name, such as that of main.o');
});
