import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { run } from '../../../../electron/compiler/subprocess';
import { findTool } from '../../../../electron/compiler/toolchain';
import { whittleOk } from '../../../support/cli';
import { tinyConfig, Trial } from '../../../support/trials';
import { callingSource, clang, compiledSize, compiler, extract, folderWith } from '../fixtures';

const SOURCES = { 'a.c': callingSource('a'), 'b.c': callingSource('bee'), 'c.c': callingSource('third') };
const FILES = Object.keys(SOURCES);

/** Trains for a step, and gives each module's baseline as `evaluate` reports it. */
async function baselinesAfterTraining(corpus: string): Promise<number[]> {
  const trial = new Trial(tinyConfig(corpus, { steps: 1, credit: { updates: 20 } }));
  await trial.finish();
  const policy = trial.run.checkpoint(1);
  const { modules } = JSON.parse(
    await whittleOk(['evaluate', '--policy', policy, '--corpus', corpus, '--json', '--jobs', '1']),
  );
  for (const module of modules) expect(module.policy).toBeGreaterThan(0);
  return modules.map((module: { baseline: number }) => module.baseline);
}

it.each(['aarch64-linux-gnu', 'armv7a-linux-gnueabihf', 'arm64-apple-macos13', 'wasm32', 'x86_64-w64-mingw32'])(
  'extracts, trains and evaluates for %s',
  async (target) => {
    const build = folderWith(SOURCES);
    await clang(build, `--target=${target}`, '-Oz', '-c', '-Xclang', '-fembed-bitcode=all', ...FILES);
    const table = await run(await findTool(compiler, 'llvm-size'), ['a.o', 'b.o', 'c.o'], { cwd: build });
    const { root, warnings } = await extract(build);
    expect(warnings).toEqual([]);
    expect(await baselinesAfterTraining(root)).toEqual(table.match(/^\s*\d+/gm)!.map(Number));
  },
);

it('extracts, trains and evaluates the output of a local ThinLTO link', async () => {
  const build = folderWith({
    ...SOURCES,
    'c.c': `${SOURCES['c.c']}int a(int); int across(int x) { return a(x) + 1; }`,
  });
  await clang(build, '--target=x86_64-linux-gnu', '-Oz', '-fPIC', '-flto=thin', '-c', ...FILES);
  const link = ['-shared', '--save-temps=import', '--thinlto-emit-index-files', 'a.o', 'b.o', 'c.o'];
  await run(await findTool(compiler, 'ld.lld'), link, { cwd: build });
  const { root, hasThinlto, names, modules, skipped, warnings } = await extract(build);
  expect([hasThinlto, names, skipped, warnings]).toEqual([true, ['a.o', 'b.o', 'c.o'], [], []]);
  expect(await baselinesAfterTraining(root)).toEqual(await Promise.all(modules.map(compiledSize)));
});

it('refuses up front a target on which LLVM cannot ask about the problem', async () => {
  const build = folderWith(SOURCES);
  await clang(
    build,
    '--target=amdgcn-amd-amdhsa',
    '-nogpulib',
    '-O2',
    '-c',
    '-emit-llvm',
    '-Xclang',
    '-disable-llvm-passes',
    'a.c',
  );
  const trial = new Trial(
    tinyConfig((await extract(build, { extraFlags: ['-nogpulib'] })).root, { problem: 'eviction' }),
  );
  expect(await trial.train()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/amdgcn.*eviction cannot be used/),
  });
  expect(existsSync(trial.run.root)).toBe(false);
});
