import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { linkedSize } from '../../../electron/compiler/linked-size';
import { readObject } from '../../../electron/compiler/objects/read-object';
import { run } from '../../../electron/compiler/subprocess';
import { findTool } from '../../../electron/compiler/toolchain';
import { decode, encode } from '../../../electron/rollouts/cluster/codec';
import { LINKS, lldFlags, llvmSizes, textAfterLld } from '../../support/link';
import { clang, compiler, folderWith } from '../corpus/fixtures';

const HEADER = `
  #define KEPT __attribute__((noinline))
  int sink(const char*, long);
  struct Guard { long id; ~Guard() { sink("leaving a scope", id); } };
  template <class T> struct Stack {
    T items[8];
    int size = 0;
    void push(T item) { if (sink("is there room?", size) == 8) throw size; items[size++] = item; }
    T pop() { if (size == 0) sink("the stack is empty", size); return items[--size]; }
    long drain() { long all = 0; while (size > 0) all += sink("draining", (long)pop()); return all; }
  };
  template <class T> long guarded(T item) {
    Guard guard{1};
    Stack<T> stack;
    try { stack.push(item); stack.push(item); } catch (int size) { return sink("the stack is full", size); }
    return stack.drain() + (long)stack.pop();
  }
  // Equal only if their callees are, which call them in turn.
  template <int N> KEPT long odd(long x);
  template <int N> KEPT long even(long x) { return x ? sink("even", odd<N>(x - 1)) : 1; }
  template <int N> KEPT long odd(long x) { return x ? sink("odd", even<N>(x - 1)) : 0; }
  struct Shape { virtual long area() { return sink("area", 1); } virtual long edges() { return sink("area", 1); } };`;
const unit = (name: string, type: string, n: number) => `
  #include "shared.h"
  __attribute__((weak)) long unused_${name}(long x) { return sink("only an unused function of ${name} says this", x) + even<${n + 10}>(x); }
  KEPT static long twin(long x) { return sink("in every unit", x) * 3 + 1; }
  KEPT static long lookalike(long x) { return sink("only in ${name}", x) * 3 + 1; }
  static long pick(long x) {
    switch (x) { case 0: return twin(7); case 1: return lookalike(x); case 2: return sink("two", 9); case 3: return even<${n}>(x); case 4: return 5; }
    return x * 1.5;
  }
  long ${name}(long x) {
    static Shape shape;
    return guarded<${type}>((${type})x) + guarded<long>(x) + pick(x) + pick(x + 1) + twin(x) + lookalike(x) + sink("shape", (long)&shape);
  }`;
const SOURCES = {
  'a.cc': unit('a', 'int*', 1),
  'b.cc': unit('b', 'char*', 2),
  'main.cc': `long a(long), b(long);
    __attribute__((noinline)) int sink(const char* text, long x) { return text[0] + x; }
    int main(int count, char**) { return a(count) + b(count) == 0; }`,
};

async function build(flags: string[]) {
  const folder = folderWith({ 'shared.h': HEADER, ...SOURCES });
  await clang(folder, '-Oz', ...flags, '-c', ...Object.keys(SOURCES));
  const objects = Object.keys(SOURCES).map((name) => path.join(folder, name.replace('.cc', '.o')));
  return { folder, objects, summaries: objects.map((object) => readObject(readFileSync(object))) };
}

const SECTIONS = ['-ffunction-sections', '-fdata-sections'];
/** Another inliner's choices: it inlines much that -Oz leaves alone. */
const EAGER = ['-mllvm', '-inline-threshold=400'];

/** Which merged string comes last, and so how much padding follows them, depends on lld's hashes. */
const PADDING = 8;

describe.runIf(process.platform === 'linux').each([[[]], [SECTIONS]])('a C++ program built with %j', (flags) => {
  let builds: Awaited<ReturnType<typeof build>>[];
  beforeAll(async () => {
    builds = await Promise.all([build(flags), build([...flags, ...EAGER])]);
  });

  it.each(LINKS)('changes by as much as its executable does, with %j', async (link) => {
    const [plain, eager] = await Promise.all(
      builds.map(async ({ folder, objects, summaries }) => {
        const program = path.join(folder, 'program');
        const linker = [`--ld-path=${await findTool(compiler, 'ld.lld')}`, `-Wl,${lldFlags(link).join()}`];
        await clang(folder, '--driver-mode=g++', ...linker, ...objects, '-o', program);
        await run(program, []);
        return { real: (await llvmSizes([program]))[0], estimate: linkedSize(summaries, link) };
      }),
    );
    expect(Math.abs(eager.real - plain.real)).toBeGreaterThan(100);
    expect(Math.abs(eager.estimate - plain.estimate - (eager.real - plain.real))).toBeLessThanOrEqual(PADDING);
  });
});

// On 32-bit ARM, how many unwind entries lld joins depends on which functions end up side by side.
it.each([
  ['x86_64-linux-gnu', PADDING],
  ['i686-linux-gnu', PADDING],
  ['aarch64-linux-gnu', PADDING],
  ['armv7-linux-gnueabihf', 48],
])('on %s, is within %i bytes of each of the four links of the objects alone', async (target, bound) => {
  const { objects, summaries } = await build([`--target=${target}`, ...SECTIONS]);
  const real = await Promise.all(LINKS.map((link) => textAfterLld(objects, link)));
  expect(new Set(real).size).toBe(LINKS.length);
  LINKS.forEach((link, index) =>
    expect(Math.abs(linkedSize(summaries, link) - real[index])).toBeLessThanOrEqual(bound),
  );
  expect(linkedSize(summaries)).toBe(linkedSize(summaries, { gcSections: true, icf: true }));
});

it('gets whole summaries from a remote worker', async () => {
  const { summaries } = await build(['--target=x86_64-linux-gnu', ...SECTIONS]);
  expect(summaries[0].graph!.sections.length).toBeGreaterThan(20);
  expect(decode(encode(summaries))).toStrictEqual(summaries);
});
