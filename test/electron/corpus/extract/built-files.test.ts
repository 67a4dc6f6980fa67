import { realpathSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { run } from '../../../../electron/compiler/subprocess';
import { findTool } from '../../../../electron/compiler/toolchain';
import { optLevelOf, valueOf } from '../../../../electron/corpus/flags';
import { callingSource, clang, compiledSize, extract, compiler, folderWith, textOf } from '../fixtures';

const EMBED = ['-Xclang', '-fembed-bitcode=all'];
const SOURCES = { 'a.c': callingSource('a'), 'b.c': callingSource('bee'), 'out/obj/.keep': '' };

const build = folderWith({ ...SOURCES, 'out/obj/notes.o': 'not an object' });
await clang(build, '-Oz', '-c', ...EMBED, '-MD', 'a.c', '-o', 'out/obj/a.o');
await clang(build, '-Oz', '-c', ...EMBED, 'b.c', '-o', 'out/obj/b b.o');
await clang(build, '-Oz', '-c', 'b.c', '-o', 'out/obj/plain.o');

it('takes embedded bitcode from a folder of objects', async () => {
  const { names, modules, reasons } = await extract(path.join(build, 'out'));
  expect(names).toEqual(['obj/a.o', 'obj/b b.o']);
  expect(await compiledSize(modules[0])).toBe(textOf(path.join(build, 'out/obj/a.o')));
  expect(reasons).toEqual({
    'obj/notes.o': expect.stringContaining('cannot be read as an object'),
    'obj/plain.o': expect.stringContaining('-fembed-bitcode=all'),
  });
});

it.each([
  ['an argument a line', '-o\nout/app.o\nout/obj/a.o\nout/obj/b b.o\nout/obj/gone.o\n-lm\n'],
  ['quoted, from Windows', '\uFEFF-o out/app.o out/obj/a.o\r\n"out/obj/b b.o" out/obj/gone.o -lm\r\n'],
])('follows a linker parameter file: %s', async (_, text) => {
  writeFileSync(path.join(build, 'out/app.params'), text);
  const { names, reasons } = await extract(path.join(build, 'out/app.params'));
  expect([names, reasons]).toEqual([
    ['out/obj/a.o', 'out/obj/b b.o'],
    { 'out/obj/gone.o': expect.stringContaining('is missing') },
  ]);
});

it('takes every module of an archive, a thin one, an executable and a shared library', async () => {
  const folder = folderWith(SOURCES);
  await clang(folder, '--target=x86_64-linux-gnu', '-Oz', '-fPIC', '-c', ...EMBED, 'a.c');
  await clang(folder, '--target=x86_64-linux-gnu', '-Os', '-fPIC', '-c', ...EMBED, 'b.c');
  const make = (tool: string, line: string) =>
    run(path.join(path.dirname(realpathSync(compiler.path)), tool), `${line} a.o b.o`.split(' '), { cwd: folder });
  await make('llvm-ar', 'rc static.a');
  await make('llvm-ar', 'rcT thin.a');
  await make('ld.lld', '-e a --defsym sink=0 -o program');
  await make('ld.lld', '-shared -o shared.so');
  for (const [input, suffix] of [
    ['static.a', ''],
    ['thin.a', ''],
    ['program', '.c'],
    ['shared.so', '.c'],
  ]) {
    const { names, modules, warnings } = await extract(path.join(folder, input));
    expect([names, warnings]).toEqual([[`${input}/a${suffix}.o`, `${input}/b${suffix}.o`], []]);
    expect(modules.map(({ flags }) => optLevelOf(flags))).toEqual(['-Oz', '-Os']);
    expect(await compiledSize(modules[1])).toBe(textOf(path.join(folder, 'b.o')));
  }
});

it('says which bitcode has been optimized, and which does not tell its level', async () => {
  const folder = folderWith(SOURCES);
  for (const [name, flags] of Object.entries({
    'embed.o': '-Oz -fembed-bitcode=all',
    'emit.bc': '-Oz -emit-llvm',
    'lto.o': '-Oz -flto=thin',
    'debug.bc': '-O0 -Xclang -disable-O0-optnone -emit-llvm',
    'fast.bc': '-O3 -Xclang -disable-llvm-passes -emit-llvm',
  }))
    await clang(folder, ...flags.split(' '), '-c', 'a.c', '-o', name);
  const { warnings } = await extract(folder);
  const warnedOf = (text: string) => warnings.find(({ message }) => message.includes(text))?.modules;
  expect(warnedOf('Already optimized')).toEqual(['embed.o', 'emit', 'lto.o']);
  expect(warnedOf('Built at -O0')).toEqual(['debug']);
  expect(warnedOf('-O2 is assumed')).toEqual(['fast']);
});

it('works out the command of bare bitcode', async () => {
  const folder = folderWith({ ...SOURCES, 'empty.bc': '' });
  const emit = ['-c', '-emit-llvm', '-Xclang', '-disable-llvm-passes', 'a.c'];
  await clang(folder, ...emit, '-Os', '--target=aarch64-linux-gnu', '-fPIC', '-o', 'arm.bc');
  await clang(folder, ...emit, '-O0', '-o', 'debug.bc');
  await clang(folder, ...emit, '-Oz', '-o', 'host.bc');
  await clang(folder, '-Oz', '-c', 'a.c', '-o', 'direct');
  const { modules, reasons, warnings } = await extract(folder);
  expect(modules.map(({ name, flags }) => `${name} ${optLevelOf(flags)}`)).toEqual([
    'arm -Os',
    'debug -O0',
    'host -Oz',
  ]);
  expect([valueOf(modules[0].flags, '-triple'), modules[0].flags.includes('-pic-is-pie')]).toEqual([
    'aarch64-unknown-linux-gnu',
    false,
  ]);
  expect(await compiledSize(modules[2])).toBe(textOf(path.join(folder, 'direct')));
  expect(reasons).toEqual({ empty: 'its bitcode file is empty' });
  expect(warnings[0]).toEqual({ message: expect.stringContaining('optnone'), modules: ['debug'] });
});

it('takes the output of distributed ThinLTO', async () => {
  const folder = folderWith(SOURCES);
  const target = '--target=x86_64-linux-gnu';
  await clang(folder, target, '-Oz', '-fPIC', '-flto=thin', '-c', 'a.c', 'b.c');
  await run(await findTool(compiler, 'ld.lld'), ['-shared', '--thinlto-index-only', 'a.o', 'b.o'], { cwd: folder });
  const backend = ['-mllvm', '-lto-embed-bitcode=post-merge-pre-opt', '-fthinlto-index=a.o.thinlto.bc'];
  await clang(folder, target, '-Oz', '-fPIC', '-c', ...backend, '-x', 'ir', 'a.o', '-o', 'out/obj/a.o');
  const { hasThinlto, names, modules, reasons } = await extract(folder);
  expect([hasThinlto, names]).toEqual([true, ['out/obj/a.o']]);
  expect(reasons['a.o']).toContain('not the output of a ThinLTO link');
  expect(await compiledSize(modules[0])).toBe(textOf(path.join(folder, 'out/obj/a.o')));
});

it('combines corpora, each under its own name', async () => {
  const part = await extract(path.join(build, 'out'), { out: path.join(build, 'first/lib') });
  await extract(path.join(build, 'out/obj/a.o'), { out: path.join(build, 'second/lib') });
  const { names, modules } = await extract([part.root, path.join(build, 'second/lib')]);
  expect(names).toEqual(['lib/obj/a.o', 'lib/obj/b b.o', 'lib~2/a.o']);
  expect(modules[0].flags).toEqual(part.modules[0].flags);
});
