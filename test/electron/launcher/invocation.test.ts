import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { splitResponseFile } from '../../../electron/compiler/response-files';
import { readInvocation, withCompileFlags } from '../../../electron/launcher/invocation';

const read = (line: string) => readInvocation(line.split(' '));

test.each([
  '-Oz -c a.c',
  '-O a.cpp b.o -o app',
  '-O0 -Os -c a.cc',
  '-Oz -x c++ - -c',
  '-Oz -MD -MF a.d -MT a.o -c a.c',
  '-Oz -S a.c',
  '-Oz a.c -Xlinker -E',
  '-Oz -c a.c -Xclang -O0',
  '-Xclang -Oz -c a.c',
  '--driver-mode=cl /O2 -MT /c /src/a.c',
  '--driver-mode=cl /clang:-Oz /c /Tpa.c',
  '-Oz -c -- -a.c',
  '--config size.cfg -c a.c',
  '-Oz -x assembler a -x none b.c',
])('offers the policy to %s', (line) => {
  expect(read(line).mayDecide).toBe(true);
});

test.each([
  '-c a.c',
  '-Oz -O0 -c a.c',
  '-Oz a.o b.a -o app.c',
  '-Oz -E a.c',
  '--driver-mode=cl /O2 /Od /Ob1 /c a.c',
  '--driver-mode=cl /O1 /EP a.c',
  '-Oz -MM a.c',
  '-Oz -fsyntax-only a.c',
  '-Oz -c a.S',
  '--version',
  '-Oz -x c++-header -c pch.cxx',
  '-Oz -include pre.c a.o',
  '-Wl,-O1 -ObjC a.m',
  '-Oz -x assembler-with-cpp -c a.c',
])('passes %s through', (line) => {
  expect(read(line).mayDecide).toBe(false);
});

test.each([
  ['-c src/a.c b.x.cpp', ['a.o', 'b.x.o']],
  ['-c a.c -o out/a.c.o', ['out/a.c.o']],
  ['-c a.c -oobj.o', ['obj.o']],
  ['--driver-mode=cl /c a.c', ['a.obj']],
  ['--driver-mode=cl /c /Foout/b.obj a.c', ['out/b.obj']],
  ['a.c b.c', ['a.out']],
  ['-flto a.c -o app', ['app']],
  ['-flto -c a.c', undefined],
  ['-S a.c', undefined],
  ['-c a.c -o -', undefined],
])('finds the outputs of %s', (line, outputs) => {
  expect(read(line).outputs).toEqual(outputs);
});

test('the last LTO option decides, and a ThinLTO backend is the last step', () => {
  const lines = [
    '-flto a.c',
    '-flto=thin a.c',
    '-flto -fno-lto a.c',
    '-flto-jobs=2 a.c',
    '-flto=thin -fthinlto-index=a.idx a.bc',
  ];
  expect(lines.map((line) => read(line).lto)).toEqual([true, true, false, false, false]);
});

test('LLVM options go before "--", and straight to a -cc1 command', () => {
  expect(withCompileFlags(['-c', '--', 'a.c'], ['-mllvm', '-x']).join(' ')).toBe(
    '-c --start-no-unused-arguments -Xclang -mllvm -Xclang -x --end-no-unused-arguments -- a.c',
  );
  expect(withCompileFlags(['-cc1', 'a.c'], ['-mllvm', '-x'])).toEqual(['-cc1', 'a.c', '-mllvm', '-x']);
});

describe('response files', () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'whittle réponse '));
  afterAll(() => rmSync(folder, { recursive: true }));
  const save = (name: string, content: string | Buffer) => {
    writeFileSync(path.join(folder, name), content);
    return `@${path.join(folder, name)}`;
  };

  test('quotes and backslashes', () => {
    expect(splitResponseFile(String.raw`-DA="x y" 'it\'s' a\ b "q\"r"s`)).toEqual(['-DA=x y', "it's", 'a b', 'q"rs']);
  });

  test('nested, with a BOM, CRLF and blank lines', () => {
    const inner = save('inner', '\ufeff-Oz\r\n\r\n-c "my file.c"\r\n');
    expect(readInvocation([save('outer', `"${inner}"`)])).toMatchObject({ mayDecide: true, outputs: ['my file.o'] });
    expect(readInvocation([inner, '-O0']).mayDecide).toBe(false);
  });

  test('one that cannot be read here is left to the compiler, with the policy on offer', () => {
    const looped = `@${path.join(folder, 'loop')}`;
    const files = [save('loop', `"${looped}"`), save('wide', Buffer.from('\ufeff-Oz -c a.c', 'utf16le')), '@missing'];
    for (const file of files) expect(readInvocation([file])).toMatchObject({ mayDecide: true, outputs: undefined });
  });
});
