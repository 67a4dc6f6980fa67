import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { readPlan, writePlan } from '../../../../electron/policy/plan/plan-folder';
import { CLI, whittle, whittleOk } from '../../../support/cli';
import { tempFolder } from '../../../support/temp';
import { findClang19, optionalProgram } from '../../../support/tools';
import { clang, project } from '../../corpus/record/project';
import { exported, LLD, script, search, shop, SIZE, SOURCES } from './shop';

let plan: string;
let corpus: string;
beforeAll(async () => {
  ({ corpus } = await shop());
  plan = await exported((await search(corpus, '--steps', '3')).run);
});

const evaluated = async (folder: string, on: string) =>
  JSON.parse(await whittleOk(['evaluate', '--policy', folder, '--corpus', on, '--json']));

function copyOfPlan(): string {
  const copy = tempFolder();
  cpSync(plan, copy, { recursive: true });
  return copy;
}

test.skipIf(!(await optionalProgram('ccache')))(
  'the CMake include needs no Whittle, hits ccache, and rebuilds when the plan changes',
  async () => {
    const made = project({
      ...SOURCES,
      'CMakeLists.txt': `cmake_minimum_required(VERSION 3.21)\nproject(shop C)
        add_library(area SHARED area.c)\nadd_library(area_static STATIC area.c)
        add_executable(app main.c)\nset_target_properties(app PROPERTIES OUTPUT_NAME shop)\ntarget_link_libraries(app area)
        add_executable(alone main.c)\ntarget_link_libraries(alone area_static)`,
    });
    const options = { cwd: made.cwd, env: { CCACHE_DIR: tempFolder(), CCACHE_NOHASHDIR: '1' } };
    const build = async () => (await execa('cmake', ['--build', 'build'], options)).stdout;
    async function configure(...settings: string[]) {
      await execa('rm', ['-rf', 'build'], options);
      const flags = [`-DCMAKE_C_COMPILER=${clang}`, `-DCMAKE_C_FLAGS=${SIZE}`, `-DCMAKE_EXE_LINKER_FLAGS=${LLD}`];
      await execa('cmake', ['-B', 'build', '-G', 'Ninja', '-DCMAKE_SKIP_RPATH=ON', ...flags, ...settings], options);
      await build();
    }
    const launcher = [process.execPath, CLI, 'cc', '--record', made.corpus, '--'].join(';');
    await configure(`-DCMAKE_C_COMPILER_LAUNCHER=${launcher}`, `-DCMAKE_C_LINKER_LAUNCHER=${launcher}`);
    const { run, report } = await search(made.corpus, '--steps', '2');
    const folder = await exported(run);
    const sizes = () => ['alone', 'libarea.so', 'shop'].map((name) => made.text(`build/${name}`));
    const withPlan = [`-DCMAKE_PROJECT_INCLUDE=${folder}/plan.cmake`, '-DCMAKE_C_COMPILER_LAUNCHER=ccache'];
    await configure(...withPlan);
    expect(sizes()).toEqual(report.programs.map(({ policy }) => policy));

    const first = made.bytes('build/alone');
    await execa('ccache', ['--zero-stats'], options);
    await configure(...withPlan);
    expect((await execa('ccache', ['--print-stats'], options)).stdout).toMatch(
      /^cache_miss\t0$[^]*^local_storage_hit\t4$/m,
    );
    expect(made.bytes('build/alone').equals(first)).toBe(true);
    await exported(run, folder);
    expect(await build()).toContain('no work to do');

    // Only a file that the configuration files name is changed.
    const changed = await readPlan(folder);
    for (const { tuning } of changed.modules)
      tuning.attributes = tuning.attributes.map(([name]) => [name, 'function-inline-cost=100000']);
    await writePlan(folder, changed);
    await build();
    expect(sizes()).not.toEqual(report.programs.map(({ policy }) => policy));
    expect(sizes()).toEqual((await evaluated(folder, made.corpus)).programs.map(({ policy }) => policy));
  },
);

test('when the source moves on, the build is right, evaluate says what still applies, and a search refreshes the plan', async () => {
  const fresh = await evaluated(plan, corpus);
  expect(fresh.plan).toMatchObject({ applying: fresh.plan.decisions, newModules: [] });
  const saving = 100 * fresh.programs[0].reward;
  const holding = (percent: number) =>
    whittle(['evaluate', '--policy', plan, '--corpus', corpus, '--min-saving', percent.toFixed(2)]);
  expect([(await holding(saving - 0.1)).exitCode, (await holding(saving + 0.1)).exitCode]).toEqual([0, 1]);

  // A weak function may be replaced at the link, so inlining it as the plan asks would now be wrong.
  const moved = await shop(script(), {
    'area.c': SOURCES['area.c'].replaceAll('tax', 'duty').replace('int price(', '__attribute__((weak)) int price('),
    'main.c': `${SOURCES['main.c']}\nint price(int n, int k) { return n - k; }`,
  });
  const printed = await moved.run();
  await moved.build(script(), ['--policy', plan]);
  const stale = await evaluated(plan, moved.corpus);
  expect([await moved.run(), moved.text('shop')]).toEqual([printed, stale.programs[0].policy]);
  expect(stale.plan.applying).toBeLessThan(stale.plan.decisions);

  const { report, plan: refreshed } = await search(moved.corpus, '--steps', '2', '--initial-policy', plan);
  expect(report.programs[0].policy).toBeLessThan(stale.programs[0].policy);
  expect(JSON.stringify(refreshed)).not.toContain('"tax"');
});

test('a plan that does not fit says so, and the build goes on plainly', async () => {
  const made = project(SOURCES);
  const notes = (commands: string, compiler?: string) => made.build(commands, ['--policy', plan], compiler);
  expect(await notes('cc -Oz -c twice.c')).toMatch(/twice.c without the plan.*is for shop.*search/);
  expect(await notes('cc -Oz -flto -c main.c')).toMatch(/planned with no LTO/);
  expect(await notes('cc -Oz main.c area.c -o other')).toMatch(/linked other without the plan/);
  const clang19 = await findClang19();
  if (clang19) expect(await notes('cc -Oz -c main.c', clang19)).toMatch(/made with clang 22.*this is clang 19/);

  const linked = copyOfPlan();
  writeFileSync(path.join(linked, 'programs/shop.cfg'), '-Xlinker -O2\n');
  expect(await made.build(script('', ''), ['--policy', linked])).toMatch(/cannot take a plan that was made for lld/);

  const other = await shop(`cc ${SIZE} ${LLD} -shared twice.c -o libtwice.so`);
  const refusal = await whittle(['evaluate', '--policy', plan, '--corpus', other.corpus]);
  expect([refusal.exitCode, refusal.stderr]).toEqual([
    1,
    expect.stringMatching(/plan is for shop, and this build makes libtwice.so/),
  ]);
});

test('a plan holds nothing but what a search can write, with either line ending', async () => {
  const converted = copyOfPlan();
  for (const name of ['plan.json', 'modules/area.o.cfg', 'modules/area.o.csv']) {
    const file = path.join(converted, name);
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('\n', '\r\n'));
  }
  const made = project(SOURCES);
  await made.build(script(), ['--policy', converted]);
  expect(made.text('shop')).toBe((await evaluated(plan, corpus)).programs[0].policy);

  for (const [name, line] of [
    ['area.o.cfg', '-fplugin=./evil.so'],
    ['area.o.cfg', '-mllvm -enable-ipra'],
    ['area.o.csv', 'total,nounwind'],
  ]) {
    const edited = copyOfPlan();
    appendFileSync(path.join(edited, 'modules', name), `${line}\n`);
    const { exitCode, stderr } = await whittle(['cc', '--policy', edited, '--', clang, '-Oz', '-c', 'area.c'], {
      cwd: made.cwd,
    });
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`has "${line}", which is no part of a plan`)]);
  }
});
