import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { findCompiler, findTool } from '../../../../electron/compiler/toolchain';
import { grantConsent } from '../../../../electron/consent';
import { listPrograms, loadPrograms } from '../../../../electron/corpus/program';
import { recipeFor, runBuild } from '../../../../electron/corpus/record/run-build';
import { programFile } from '../../../../electron/corpus/recording';
import { scanCorpus } from '../../../../electron/corpus/scan';
import { ConsentNeeded } from '../../../../shared/consent';
import { recordRequestSchema } from '../../../../shared/record-recipes';
import { CLI } from '../../../support/cli';
import { replayProgram } from '../../../support/replay';
import { optionalProgram } from '../../../support/tools';
import { clang, project } from './project';

const compiler = await findCompiler();
const [clangxx, llvmAr] = [await findTool(compiler, 'clang++'), await findTool(compiler, 'llvm-ar')];
const context = { signal: new AbortController().signal, report() {} };

/** Deletes the project, and links each program from the corpus alone. */
async function expectReplayed({ cwd, corpus, text }: ReturnType<typeof project>, names: string[], folder = '.') {
  const built = Object.fromEntries(names.map((name) => [name, text(path.join(folder, name))]));
  rmSync(cwd, { recursive: true });
  const programs = await loadPrograms(corpus);
  const replays = await Promise.all(programs.map((program) => replayProgram(program)));
  expect(Object.fromEntries(programs.map(({ name }, at) => [name, replays[at].text]))).toEqual(built);
  return { programs, replays };
}

const BUILD_FILES = {
  cmake: {
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.21)\nproject(app C)
      add_library(area STATIC area.c)\nadd_library(twice SHARED twice.c)
      add_executable(app main.c)\ntarget_link_libraries(app area twice)`,
  },
  meson: {
    'meson.build': `project('app', 'c')
      executable('app', 'main.c', link_with: [static_library('area', 'area.c'), shared_library('twice', 'twice.c')])`,
  },
  make: {
    Makefile: `app: main.o libarea.a libtwice.so\n\t$(CC) main.o -L. -larea -ltwice -o $@
libarea.a: area.o\n\tar rcs $@ $^\nlibtwice.so: twice.c\n\t$(CC) $(CFLAGS) -fPIC -shared $^ -o $@\n`,
  },
};

for (const [system, files] of Object.entries(BUILD_FILES)) {
  test.skipIf(!(await optionalProgram(system)))(
    `a parallel ${system} build is recorded by the window's commands`,
    async () => {
      const made = project(files);
      const request = recordRequestSchema.parse({ folder: made.cwd, out: made.corpus });
      const recipe = recipeFor(request, { whittle: [process.execPath, CLI], clang, clangxx });
      const asked = await runBuild(recipe, context).catch((error) => error);
      expect([recipe.system, asked instanceof ConsentNeeded, existsSync(made.corpus)]).toEqual([system, true, false]);
      await grantConsent(asked.risks);

      const { modules, notes, programs } = await runBuild(recipe, context);
      // The trial compiles of configuring are not among them.
      expect([modules, notes]).toEqual([3, []]);
      expect(programs.map(({ name, kind, modules }) => [name, kind, modules.length])).toEqual([
        ['app', 'executable', 2],
        ['libtwice.so', 'shared', 1],
      ]);
      await expectReplayed(made, ['app', 'libtwice.so'], system === 'make' ? '.' : 'build-recorded');
    },
  );
}

test.for([
  ['none', ''],
  ['thin', '-flto=thin'],
  ['full', '-flto'],
])('a script with %s LTO keeps its outputs, and both linkers give the same text again', async ([lto, flag]) => {
  const made = project({ 'link.rsp': `"my main.o" -L. -larea\r\nlibtwice.a -Wl,--gc-sections\r\n` });
  const script = `F="-Oz -ffunction-sections ${flag}"
    cc $F -MD -c main.c -o "my main.o" & cc $F -c area.c twice.c & wait
    rm -f *.a; ${llvmAr} rcsT libarea.a area.o; ${llvmAr} rcs libtwice.a twice.o
    cc $F -fuse-ld=lld -Wl,--icf=all @link.rsp -o by-lld & cc $F -fuse-ld=bfd @link.rsp -o by-gnu & wait`;
  const outputs = () => ['my main.o', 'my main.d', 'area.o', 'by-lld', 'by-gnu'].map(made.bytes);
  await made.build(script);
  const [plain, { stdout }] = [outputs(), await execa(path.join(made.cwd, 'by-lld'))];
  expect(await made.record(script)).toBe('');
  expect(outputs()).toEqual(plain);

  const { programs, replays } = await expectReplayed(made, ['by-gnu', 'by-lld']);
  expect(programs.map((program) => [program.lto, program.linker.kind, program.modules])).toEqual(
    ['gnu', 'lld'].map((linker) => [lto, linker, ['my main.o', 'area.o', 'twice.o']]),
  );
  for (const { file } of replays) expect((await execa(file)).stdout).toBe(stdout);
});

test('recording again follows a changed source, and drops a deleted one', async () => {
  const made = project();
  await made.record('cc -Oz -c main.c area.c twice.c; cc main.o area.o twice.o -o app');
  const before = made.text('app');
  made.write('area.c', 'int area(int side) { return side; } int twice(int x) { return x + x; }');
  await made.record('rm twice.c twice.o; cc -Oz -c area.c');
  await expect(loadPrograms(made.corpus)).rejects.toThrow(/its module area.o has changed .* Build the program again/);

  await made.record('cc main.o area.o -o app');
  expect(made.text('app')).toBeLessThan(before);
  expect((await scanCorpus(made.corpus)).modules.map(({ name }) => name)).toEqual(['area.o', 'main.o']);
  await expectReplayed(made, ['app']);
});

test('what cannot be recorded is built all the same, and its cause is told', async () => {
  const made = project({
    'broken.c': 'int f( {',
    ld: '#!/bin/sh\n[ "$1" = --version ] && echo mold 2.0 || exec ld.bfd "$@"',
  });
  await made.build('chmod +x ld; cc -Oz -c main.c area.c twice.c');
  expect(await made.record('cc main.o area.o twice.o -o app')).toMatch(/app was not recorded: none of its objects/);
  await expect(made.record('cc -c broken.c')).rejects.toMatchObject({
    exitCode: 1,
    stderr: expect.not.stringContaining('whittle'),
  });
  expect(await made.record('cc -Oz -c area.c; cc -r area.o -o part.o')).toMatch(
    /part.o was not recorded: it is a partial link/,
  );
  expect(await made.record('cc --ld-path="$PWD/ld" main.o area.o twice.o -o odd; ./odd')).toMatch(
    /neither lld nor GNU ld/,
  );
  expect(await listPrograms(made.corpus)).toEqual({
    programs: [],
    programProblems: [{ name: 'odd', reason: expect.stringContaining('Link with -fuse-ld=lld') }],
  });
  expect(await made.record('cc -c twice.c', 'true')).toMatch(/true does not answer as clang's driver does/);
});

test('a recorded link needs consent before it runs another program or writes outside its folder', async () => {
  const made = project();
  await made.record('cc -Oz -fuse-ld=lld main.c area.c twice.c -o app');
  const file = programFile(made.corpus, 'app');
  const record = JSON.parse(readFileSync(file, 'utf8'));
  const map = `-Map=${made.cwd}/written`;
  record.link.args.push(map);
  record.link.linker.path = path.join(made.cwd, 'app');
  writeFileSync(file, JSON.stringify(record));
  const { risks } = await loadPrograms(made.corpus).catch((error) => error);
  expect(risks.map(({ words }) => words)).toEqual([[record.link.linker.path], [map]]);
  await grantConsent(risks);
  expect(await loadPrograms(made.corpus)).toHaveLength(1);
});

test("a script of the system's may name a library that is not the system's", async () => {
  const made = project();
  const root = path.join(made.cwd, '../root');
  await made.record(`mkdir -p vendor "${root}/lib"; echo 'GROUP ( libreal.a )' > "${root}/lib/libwrapper.so"
    cc -Oz -c main.c area.c twice.c; ar rcs vendor/libreal.a area.o twice.o
    cc -fuse-ld=lld -Wl,--sysroot="${root}" -L"${root}/lib" -Lvendor main.o -lwrapper -o app`);
  await expectReplayed(made, ['app']);
});

const gcc = process.platform === 'linux' ? await optionalProgram('gcc') : undefined;

test.skipIf(!gcc)('a link by GCC is recorded, and a compile by it is not', async () => {
  const made = project({ objects: 'main.o area.o twice.o' });
  await made.record('cc -Oz -c main.c area.c');
  expect(await made.record('cc -c twice.c', gcc)).toMatch(/Compile with clang/);
  expect(await made.record('cc @objects -o "my app"', gcc)).toBe('');
  const { programs } = await expectReplayed(made, ['my app']);
  expect(programs[0].modules).toHaveLength(2);
});
