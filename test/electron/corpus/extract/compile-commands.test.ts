import { readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { run } from '../../../../electron/compiler/subprocess';
import { valueOf } from '../../../../electron/corpus/flags';
import { whittle } from '../../../support/cli';
import { tempFolder } from '../../../support/temp';
import { optionalProgram } from '../../../support/tools';
import { callingSource, clang, compiledSize, compiler, extract, folderWith, projectWith, textOf } from '../fixtures';

const [cmake, ninja, meson, bear, gcc] = await Promise.all(
  ['cmake', 'ninja', 'meson', 'bear', 'gcc'].map(optionalProgram),
);

const SOURCES = {
  'src/one.c': `${callingSource('one')}_Static_assert(sizeof GREETING == sizeof "hello there", "the define arrived whole");\n`,
  'src/two words.c': callingSource('two'),
};

function snapshot(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => [
    name,
    statSync(path.join(folder, name)).mtimeMs,
  ]);
}

it.skipIf(!cmake || !ninja || !gcc)(
  "reads a GCC build's commands as CMake and Ninja write them, and writes nothing in it",
  async () => {
    const project = folderWith({
      ...SOURCES,
      'src/common.h': '#define FROM_HEADER 1\n',
      'src/three.c': `${callingSource('three')}int flag = FROM_HEADER;\n`,
      'CMakeLists.txt': `cmake_minimum_required(VERSION 3.16)
      project(demo C)
      add_library(demo src/one.c "src/two words.c" src/three.c)
      target_compile_definitions(demo PRIVATE GREETING="hello there")
      target_compile_options(demo PRIVATE -Werror -gsplit-dwarf -g -fstack-usage --coverage)
      set_source_files_properties(src/one.c PROPERTIES COMPILE_OPTIONS -save-temps=obj)
      target_precompile_headers(demo PRIVATE src/common.h)`,
    });
    const build = path.join(project, 'build');
    await run(cmake!, [
      '-GNinja',
      '-S',
      project,
      '-B',
      build,
      `-DCMAKE_C_COMPILER=${gcc}`,
      '-DCMAKE_EXPORT_COMPILE_COMMANDS=ON',
    ]);
    await run(ninja!, ['-j1'], { cwd: build });
    writeFileSync(path.join(build, 'ninja.json'), await run(ninja!, ['-t', 'compdb'], { cwd: build }));
    const before = snapshot(project);

    const names = ['one', 'three', 'two_words'].map((name) => `CMakeFiles/demo.dir/src/${name}.c.o`);
    for (const input of [build, path.join(build, 'ninja.json')]) {
      const corpus = await extract(input, { optLevel: 'Oz' });
      expect(corpus.names).toEqual(names);
      expect(corpus.warnings).toEqual([]);
      expect(await compiledSize(corpus.modules[0])).toBeGreaterThan(0);
    }
    expect(snapshot(project)).toEqual(before);
  },
);

it.skipIf(!meson)("reads Meson's commands", async () => {
  const project = folderWith({
    ...SOURCES,
    'meson.build': `project('demo', 'c')\nstatic_library('demo', 'src/one.c', 'src/two words.c', c_args: '-DGREETING="hello there"')`,
  });
  await run(meson!, ['setup', '--buildtype=minsize', 'build'], { cwd: project });
  const before = snapshot(project);
  const { names, warnings } = await extract(path.join(project, 'build/compile_commands.json'));
  expect([names, warnings]).toEqual([['libdemo.a.p/src_one.c.o', 'libdemo.a.p/src_two words.c.o'], []]);
  expect(snapshot(project)).toEqual(before);
});

it.skipIf(!bear)("reads Bear's commands, and compiles to the size of the real build", async () => {
  const project = folderWith(SOURCES);
  await run(bear!, ['--', compiler.path, '-Oz', '-c', '-MD', '-DGREETING="hello there"', ...Object.keys(SOURCES)], {
    cwd: project,
  });
  const { modules } = await extract(path.join(project, 'compile_commands.json'));
  expect(await Promise.all(modules.map(compiledSize))).toEqual(
    ['one.o', 'two words.o'].map((name) => textOf(path.join(project, name))),
  );
});

it("leaves out GCC's own flags, launchers and chained commands, and says so", async () => {
  const project = projectWith(
    [
      {
        command:
          'ccache gcc -Os -fconserve-stack -fno-tree-loop-distribute-patterns -flto=auto -MD -MF gone/a.d -c a.c -o a.o && true',
      },
      {
        command:
          'whittle cc --policy p -- clang -Oz -mllvm -enable-ml-inliner=release @flags.rsp -fprofile-use=gone.profdata -c a.c -o b.o',
      },
      { arguments: ['clang', '--target=arm-none-eabi', '-mcpu=cortex-m4', '-mthumb', '-Os', '-c', 'a.c', '-o', 'c.o'] },
    ],
    { 'flags.rsp': '-ffunction-sections\r\n-MJ entry.json' },
  );
  const before = snapshot(project);
  const { modules, warnings } = await extract(project);
  expect(warnings.map(({ message, modules: names }) => `${names}: ${message}`).sort()).toEqual([
    expect.stringMatching(/^a.o: Built with LTO/),
    'a.o: clang does not take -fconserve-stack, so it is left out.',
    'a.o: clang does not take -fno-tree-loop-distribute-patterns, so it is left out.',
    expect.stringMatching(/^b.o: The profile .*gone.profdata is missing/),
  ]);
  expect(modules[1].flags).toContain('-ffunction-sections');
  expect(modules[1].flags).not.toContain('-mllvm');
  expect(valueOf(modules[2].flags, '-triple')).toMatch(/^thumbv7em.*none-eabi$/);
  expect(snapshot(project)).toEqual(before);
});

it("reads the header that one of clang's precompiled headers was made from", async () => {
  const project = projectWith([{ command: 'clang -O2 -include all.h -c uses.c', file: 'uses.c' }], {
    'all.h': callingSource('a'),
    'uses.c': 'int b(int x) { return twice(x); }',
  });
  await clang(project, '-O2', '-x', 'c-header', 'all.h', '-o', 'all.h.pch');
  expect((await extract(project, { optLevel: 'Oz' })).names).toEqual(['uses.c.o']);
});

it.each([
  ['clang', 'gch', '-Iprivate -include all.h'],
  ['clang', 'pch', '-include-pch private/all.h.pch'],
])('reads a header that is precompiled into another folder: %s with a .%s', async (program, kind, use) => {
  const project = projectWith(
    [
      { command: `${program} -Oz ${use} -c a.c` },
      { command: `${program} -Oz -c pch/all.h -o private/all.h.${kind}`, file: 'pch/all.h' },
    ],
    { 'pch/all.h': callingSource('a'), 'a.c': 'int b(int x) { return twice(x); }' },
  );
  const { names, reasons } = await extract(project);
  expect([names, reasons]).toEqual([['a.c.o'], { 'pch/all.h': expect.stringContaining('precompiles') }]);
});

it('takes the units of a C++20 module, and a source that imports it', async () => {
  const lines = [
    '-x c++-module -fmodule-output=shapes.pcm -c shapes.cppm',
    '-fmodule-file=shapes=shapes.pcm -c user.cpp',
  ].map((line) => `-Oz -std=c++20 ${line}`);
  const project = projectWith(
    lines.map((line) => ({ command: `clang++ ${line}`, file: line.split(' ').at(-1) })),
    {
      'shapes.cppm': `export module shapes;\n${callingSource('a')}export int area(int x) { return a(x); }`,
      'user.cpp': 'import shapes; int twice(int x) { return 2 * area(x); }',
    },
  );
  for (const line of lines) await clang(project, ...line.split(' '));
  const before = snapshot(project);
  const { modules } = await extract(project);
  expect(await Promise.all(modules.map(compiledSize))).toEqual(
    ['shapes.o', 'user.o'].map((name) => textOf(path.join(project, name))),
  );
  expect(snapshot(project)).toEqual(before);
});

it('gives a reason for each entry that it skips, and warns of what would waste a run', async () => {
  const { names, reasons, warnings } = await extract(
    projectWith(
      [
        { command: 'cc -c a.c -o debug.o' },
        { command: 'cc -O2 -c a.c -o fast.o' },
        { command: 'cc -O2 -c a.c -o fast.o' },
        { command: 'cc -Oz -c leaf.c -o ../leaf.o', file: 'leaf.c' },
        { command: 'cc -c broken.c', file: 'broken.c' },
        { command: 'cc -c generated.c', file: 'generated.c' },
        { command: 'cc -c start.S', file: 'start.S' },
        { command: 'cl.exe /c windows.c', file: 'windows.c' },
        { command: 'cc @gone.rsp rsp.c', file: 'rsp.c' },
        { file: 7 },
      ],
      { 'leaf.c': 'int leaf(void) { return 1; }', 'broken.c': '#include "gone.h"' },
    ),
  );
  expect(names).toEqual(['leaf.o', 'mon projét/debug.o', 'mon projét/fast.o']);
  expect(reasons).toEqual({
    'a.c': expect.stringContaining('an earlier entry'),
    'mon projét/broken.c.o': expect.stringContaining("'gone.h' file not found"),
    'mon projét/generated.c.o': expect.stringContaining('build first'),
    'start.S': expect.stringContaining('assembly'),
    'windows.c': expect.stringContaining('MSVC'),
    'rsp.c': expect.stringContaining('gone.rsp is missing'),
    'entry 10': expect.stringContaining('"file"'),
  });
  expect(warnings).toEqual([
    { message: expect.stringContaining('optnone'), modules: ['mon projét/debug.o'] },
    { message: expect.stringContaining('-O2'), modules: ['mon projét/fast.o'] },
    { message: expect.stringContaining('No calls to decide on'), modules: ['leaf.o', 'mon projét/debug.o'] },
  ]);
});

it('fails with the reasons when nothing can be made, and never writes over a folder', async () => {
  const project = projectWith([{ command: 'cc -c gone.c', file: 'gone.c' }]);
  const out = tempFolder();
  expect(await whittle(['corpus', 'extract', project, '--out', out])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/No module could be made.\n {2}gone.c.o: .* is missing/),
  });
  expect(readdirSync(out)).toEqual([]);
  await expect(extract(project, { out: project })).rejects.toThrow(/is not empty/);
});

it("leaves out the value of another compiler's option, which clang would take for a file", async () => {
  const { names, warned } = await extract(projectWith([{ command: 'clang -Oz -s STRICT=1 -c a.c -o a.o' }]));
  expect([names, warned]).toEqual([['a.o'], { 'clang does not take STRICT=1, so it is left out.': ['a.o'] }]);
});
