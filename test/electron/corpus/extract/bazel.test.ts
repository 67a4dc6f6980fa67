import { symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { optLevelOf } from '../../../../electron/corpus/flags';
import { callingSource, clang, compiler, extract, folderWith } from '../fixtures';

const BIN = 'bazel-out/k8-opt/bin';
const compile = (source: string, object: string) => ['-Oz', '-c', source, '-o', `${BIN}/${object}`];
const action = (mnemonic: string, words: string[], configurationId = 1) => ({
  mnemonic,
  configurationId,
  arguments: words,
});
// In the shape that Bazel 4.2 gives it.
const GRAPH = JSON.stringify({
  actions: [
    { mnemonic: 'FileWrite', configurationId: 1 },
    action('CppCompile', [compiler.path, ...compile('a.c', 'a.o')]),
    action('CppCompile', [compiler.path, '-fPIC', ...compile('b.c', 'b.pic.o')]),
    action('CppCompile', [compiler.path, ...compile('b.c', 'b.o')]),
    action('CppCompile', [compiler.path, ...compile('a.c', 'tool.o')], 2),
    action('CppLink', ['/usr/bin/ar', 'rcsD', `${BIN}/libb.a`, `${BIN}/b.o`, `@${BIN}/libb.a-2.params`]),
    action('CppLink', [compiler.path, '-shared', '-o', `${BIN}/libb.so`, `${BIN}/b.pic.o`]),
    action('CppLink', [compiler.path, '-o', `${BIN}/app`, `${BIN}/libb.a`, `@${BIN}/app-2.params`]),
  ],
  configuration: [
    { id: 1, mnemonic: 'k8-opt' },
    { id: 2, mnemonic: 'k8-opt-exec-2B5CBBC6' },
  ],
});

it('takes the objects that Bazel links, or compiles its sources again if they hold no bitcode', async () => {
  const root = folderWith({
    'a.c': callingSource('a'),
    'b.c': callingSource('b'),
    [`${BIN}/app-2.params`]: `${BIN}/a.o\n`,
  });
  const graph = path.join(folderWith({ 'no extension': GRAPH }), 'no extension');
  await expect(extract(graph)).rejects.toThrow(/no bazel-out lies beside it.*bazel build/);
  symlinkSync(path.join(root, 'bazel-out'), path.join(graph, '../bazel-out'));
  const levels = async () => {
    const { modules, skipped } = await extract(graph);
    expect(skipped).toEqual([]);
    return Object.fromEntries(modules.map(({ name, flags }) => [path.relative(BIN, name), optLevelOf(flags)]));
  };
  const planned = await levels();
  expect(Object.keys(planned)).toEqual(['a.o', 'b.o']);

  for (const name of ['a', 'b'])
    await clang(root, ...compile(`${name}.c`, `${name}.o`), '-Os', '-Xclang', '-fembed-bitcode=all');
  expect([planned, await levels()]).toEqual([
    { 'a.o': '-Oz', 'b.o': '-Oz' },
    { 'a.o': '-Os', 'b.o': '-Os' },
  ]);
  writeFileSync(graph, '{"actions": [{"mnemonic": "Javac"}]}');
  await expect(extract(graph)).rejects.toThrow(/no command that compiles or links/);
});

it.each([
  ['aquery.txt', "action 'Linking app'\n  Command Line: (exec clang a.o", /as text.*--output=jsonproto/],
  ['Makefile', 'app: a.o', /is a makefile.*bear -- make/],
  ['build.ninja', 'build app: link a.o', /Ninja.*compdb/],
])("does not take %s for a linker's parameters", async (name, text, message) => {
  await expect(extract(path.join(folderWith({ [name]: text }), name))).rejects.toThrow(message);
});
